#include "sim/cli/command.h"
#include "sim/explore/fifos/fifo_sizing.h"
#include "sim/input/graph/lowering/map_design.h"
#include "sim/report/commands/fifo_report.h"

namespace aiestall {

ExitStatus fifos_command(const Request& request, const Console& console) {
    Diagnostics diagnostics;
    const Design design = read_whole(request.source, diagnostics);
    std::ignore = map_design(design, diagnostics);
    show_warnings(diagnostics, request, console);
    const FifoResult result = size_fifos(design, request.run);
    if (request.json) {
        JsonWriter json(console.out);
        write_fifos(json, result);
    } else {
        write_fifos_text(console.out, result);
    }
    return exit_status_for(result.status);
}

}  // namespace aiestall
