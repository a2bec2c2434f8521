#include "sim/cli/command.h"

#include <spdlog/spdlog.h>

#include "sim/design/wording.h"
#include "sim/mapping/mapping.h"

namespace aiestall {

Design read_whole(const DesignSource& source, Diagnostics& diagnostics) {
    const Node root = load_design_tree(source, diagnostics);
    Design design = read_design(root, diagnostics);
    need_whole(design, root);
    return design;
}

void need_whole(const Design& design, const Node& root) {
    if (design.is_partial)
        throw InputError(root.where, "a map report has no streams, so it serves 'check' only",
                         "name the build's Work folder, or its compiler_report.json");
}

LoadedDesign::LoadedDesign(const Request& request, const Console& console)
    : design(read_whole(request.source, diagnostics)),
      image(map_design(design, diagnostics)),
      err_(request.quiet ? nullptr : &console.err) {
    spdlog::debug("mapped {}, {} and {}", counted(image.cores.size(), "core"),
                  counted(image.buffers.size(), "buffer"), counted(image.flows.size(), "route"));
    show_new_warnings();
}

void LoadedDesign::show_new_warnings() {
    while (err_ != nullptr && shown_ < diagnostics.all().size())
        *err_ << render(diagnostics.all()[shown_++]);
}

ExitStatus exit_status_for(Status status) {
    if (status == Status::finished) return ExitStatus::fine;
    return status == Status::deadlock ? ExitStatus::deadlock : ExitStatus::cycle_limit;
}

}  // namespace aiestall
