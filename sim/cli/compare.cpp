#include "sim/cli/command.h"
#include "sim/explore/evaluate.h"
#include "sim/report/commands/comparison_report.h"
#include "sim/report/output/output_folder.h"
#include "sim/report/page/page.h"
#include "sim/support/text_file.h"

namespace aiestall {

ExitStatus compare_command(const Request& request, const Console& console) {
    // A design that cannot be read, or a misspelt file, is no variant.
    Diagnostics diagnostics;
    const Image image = load_as_far_as_legal(request.source, diagnostics);
    for (const std::string& overlay : request.variants) std::ignore = read_text_file(overlay);

    std::optional<OutputFolder> folder;
    if (!request.out.empty()) folder.emplace(request.out, request.inputs()).reserve({kPageFile});

    std::vector<Variant> variants;
    variants.push_back(try_variant(
        request.source.design,
        [&](Diagnostics& found) {
            found = diagnostics;
            found.throw_if_errors();
            return Image(image);
        },
        request.run));
    for (const std::string& overlay : request.variants) {
        DesignSource source = request.source;
        source.overlays.push_back(overlay);
        variants.push_back(try_variant(
            overlay, [&](Diagnostics& found) { return load_image(source, found); }, request.run));
    }
    show_warnings(diagnostics, request, console);
    if (folder) {
        folder->write(kPageFile, [&](std::ostream& out) {
            write_comparison_page(out, request.title(), variants);
        });
        folder->publish();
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
