#include "sim/explore/trace_replay.h"

#include "sim/engine/replay.h"
#include "sim/input/common/memory_reader.h"
#include "sim/input/ddr_trace.h"
#include "sim/support/diagnostics.h"

namespace aiestall {

ReplayResult replay_trace(const std::string& path, const std::string& memory,
                          const std::vector<std::string>& settings) {
    const Controller controller{"DDR0", load_memory(memory, settings)};
    TraceReader trace(path, controller.memory);
    const ReplayOutcome outcome = replay(controller.memory, [&] { return trace.next_batch(); });
    if (outcome.counters.reads + outcome.counters.writes == 0)
        throw InputError(Location::of_file(path), "the trace has no requests",
                         "a line is '0xADDRESS R' or '0xADDRESS W'");
    return {describe_controller(controller, outcome.counters, outcome.clocks), outcome.clocks,
            outcome.clocks * controller.memory.tck_ps};
}

}  // namespace aiestall
