#include <algorithm>

#include "sim/cli/command.h"
#include "sim/input/graph/lowering/map_design.h"
#include "sim/input/mlir/mlir_reader.h"
#include "sim/report/commands/check_report.h"
#include "sim/report/output/output_folder.h"
#include "sim/report/page/page.h"

namespace aiestall {

ExitStatus check_command(const Request& request, const Console& console) {
    Diagnostics diagnostics;
    const DesignSource& source = request.source;
    const Image image =
        mlir::is_mlir(source.design)
            ? mlir::read_mlir(source, diagnostics).image
            : map_as_far_as_legal(read_design(load_design_tree(source, diagnostics), diagnostics),
                                  diagnostics);
    // An illegal placement is a finding here; any other fault is still bad input.
    if (diagnostics.has_bad_input()) diagnostics.throw_if_errors();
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
