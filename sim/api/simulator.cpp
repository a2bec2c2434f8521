#include "sim/api/simulator.h"

#include <sstream>

#include "sim/api/project.h"
#include "sim/report/figures.h"

namespace aiestall::api {
namespace {

Summary summary_of(const Run& run) {
    const Result& result = run.result;
    Summary summary{status_name(result.status), result.cycles, result.iteration_cycles,
                    result.bottleneck.name};
    for (const KernelResult& kernel : result.kernels) {
        KernelSummary& own = summary.kernels[kernel.name];
        own = {kernel.counters.calls, kernel.cycles_per_call()};
        for (const CoreState kind : kStallStates)
            own.stall_cycles[state_name(kind)] = kernel.counters.cycles[kind];
    }
    std::ostringstream json;
    {
        JsonWriter writer(json);
        write_json(writer, run);
    }
    std::ostringstream text;
    write_text(text, run, false);
    summary.json = json.str();
    summary.text = text.str();
    return summary;
}

}  // namespace

Summary simulate(const Job& job) {
    try {
        return summary_of(Project({job.design, job.overlays, job.settings}, {}, job.data_folder)
                              .run({.max_cycles = job.max_cycles, .skips = job.skips}));
    } catch (const InputError& fault) {
        throw BadInput(fault.what());
    }
}

}  // namespace aiestall::api
