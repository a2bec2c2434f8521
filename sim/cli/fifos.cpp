#include "sim/cli/command.h"
#include "sim/explore/fifo_sizing.h"
#include "sim/report/fifo_report.h"

namespace aiestall {

ExitStatus fifos_command(const Request& request, const Console& console) {
    LoadedDesign loaded(request, console);
    const FifoResult result = size_fifos(loaded.design, request.run);
    if (request.json) {
        JsonWriter json(console.out);
        write_fifos(json, result);
    } else {
        write_fifos_text(console.out, result);
    }
    return exit_status_for(result.status);
}

}  // namespace aiestall
