#include "sim/cli/command.h"
#include "sim/engine/replay.h"
#include "sim/input/common/memory_reader.h"
#include "sim/input/ddr_trace.h"
#include "sim/report/commands/ddr_report.h"

namespace aiestall {

ExitStatus ddr_command(const Request& request, const Console& console) {
    const Controller controller{"DDR0", load_memory(request.memory, request.source.settings)};
    TraceReader trace(request.trace, controller.memory);
    const ReplayOutcome outcome = replay(controller.memory, [&] { return trace.next_batch(); });
    const std::uint64_t requests = outcome.counters.reads + outcome.counters.writes;
    if (requests == 0)
        throw InputError(Location::of_file(request.trace), "the trace has no requests",
                         "a line is '0xADDRESS R' or '0xADDRESS W'");
    const ControllerResult result =
        describe_controller(controller, outcome.counters, outcome.clocks);
    if (!request.json) {
        write_replay_text(console.out, result, outcome.clocks * controller.memory.tck_ps);
        return ExitStatus::fine;
    }
    JsonWriter json(console.out);
    json.object([&] {
        json.member("version", 1).member("requests", requests).member("clocks", outcome.clocks);
        write_controller(json, result);
    });
    return ExitStatus::fine;
}

}  // namespace aiestall
