#include "sim/cli/command.h"
#include "sim/explore/evaluate.h"
#include "sim/formats/text_file.h"
#include "sim/report/comparison_report.h"

namespace aiestall {

ExitStatus compare_command(const Request& request, const Console& console) {
    // A design that cannot be read, or a misspelt file, is no variant.
    Diagnostics diagnostics;
    std::ignore = read_whole(request.source, diagnostics);
    for (const std::string& overlay : request.variants) std::ignore = read_text_file(overlay);

    std::vector<Variant> variants;
    const auto add = [&](const std::string& name, const DesignSource& source) {
        variants.push_back(try_variant(
            name, [&](Diagnostics& found) { return read_whole(source, found); },
            request.max_cycles));
    };
    add(request.source.design, request.source);
    for (const std::string& overlay : request.variants) {
        DesignSource source = request.source;
        source.overlays.push_back(overlay);
        add(overlay, source);
    }
    if (!request.quiet) {
        for (const Diagnostic& warning : diagnostics.all()) console.err << render(warning);
    }
    if (request.json) {
        JsonWriter json(console.out);
        write_comparison(json, variants);
    } else {
        write_comparison_text(console.out, variants, request.verbose);
    }
    return ExitStatus::fine;
}

}  // namespace aiestall
