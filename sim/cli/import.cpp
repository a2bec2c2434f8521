#include "sim/cli/command.h"
#include "sim/input/graph/yaml/design_writer.h"
#include "sim/report/output/draft_file.h"
#include "sim/support/wording.h"

namespace aiestall {

ExitStatus import_command(const Request& request, const Console& console) {
    Diagnostics diagnostics;
    const Node root = load_design_tree(request.source, diagnostics);
    const Design design = read_design(root, diagnostics);
    need_whole(design, root);
    const auto write = [&](std::ostream& out) { write_design(out, root, request.source.design); };
    const std::filesystem::path path = request.out;
    if (path.empty()) {
        write(console.out);
    } else {
        refuse_to_overwrite(path, file_starts_with(path, kImportHeading), request.inputs());
        write_whole_file(path, write);
    }
    show_warnings(diagnostics, request, console);
    if (!path.empty() && !request.quiet)
        console.err << fmt::format("Wrote {}: {} and {}.\n", request.out,
                                   counted(design.kernels.size(), "kernel"),
                                   counted(design.nets.size(), "net"));
    return ExitStatus::fine;
}

}  // namespace aiestall
