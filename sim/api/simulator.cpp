#include "sim/api/simulator.h"

#include <sstream>

#include "sim/explore/evaluate.h"
#include "sim/explore/load.h"
#include "sim/report/figures.h"
#include "sim/report/json/summary_json.h"
#include "sim/report/text/summary_text.h"
#include "sim/support/bundled.h"

namespace aiestall::api {
namespace {

Summary summary_of(const Result& result) {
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
        write_summary(writer, result);
    }
    std::ostringstream text;
    write_summary_text(text, result, false);
    summary.json = json.str();
    summary.text = text.str();
    return summary;
}

}  // namespace

Summary simulate(const Job& job) {
    try {
        set_data_folder(job.data_folder);
        Diagnostics diagnostics;
        Image image = load_image({job.design, job.overlays, job.settings}, diagnostics);
        return summary_of(evaluate(std::move(image),
                                   {.max_cycles = job.max_cycles, .skips = job.skips}, diagnostics)
                              .result);
    } catch (const InputError& fault) {
        throw BadInput(fault.what());
    }
}

}  // namespace aiestall::api
