#include "sim/cli/command.h"

#include <spdlog/spdlog.h>

#include "sim/design/wording.h"
#include "sim/mapping/mapping.h"

namespace aiestall {

LoadedDesign::LoadedDesign(const Request& request, const Console& console)
    : design(read_design(load_design_tree(request.source, diagnostics), diagnostics)),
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
