#include <algorithm>

#include "sim/cli/command.h"
#include "sim/mapping/mapping.h"
#include "sim/report/check_report.h"
#include "sim/report/output/output_folder.h"
#include "sim/report/page/page.h"

namespace aiestall {

ExitStatus check_command(const Request& request, const Console& console) {
    Diagnostics diagnostics;
    const Design design = read_design(load_design_tree(request.source, diagnostics), diagnostics);
    const Image image = map_as_far_as_legal(design, diagnostics);
    // An illegal placement is a finding here; any other fault is still bad input.
    if (std::ranges::any_of(diagnostics.all(), [](const Diagnostic& fault) {
            return fault.severity == Severity::error && fault.rule.empty();
        }))
        diagnostics.throw_if_errors();
    const CheckResult result =
        check(image, diagnostics.all(),
              {diagnostics.error_count() == 0, request.strict, request.programs});
    if (request.json) {
        JsonWriter json(console.out);
        write_check(json, result);
    } else {
        write_check_text(console.out, result, request.verbose);
    }
    if (!request.out.empty()) {
        OutputFolder folder(request.out, request.inputs());
        folder.write(kPageFile, [&](std::ostream& out) {
            write_check_page(out, request.title(), image, result);
        });
        folder.publish();
    }
    return result.ok ? ExitStatus::fine : ExitStatus::check_failed;
}

}  // namespace aiestall
