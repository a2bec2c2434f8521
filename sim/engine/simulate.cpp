#include "sim/engine/simulate.h"

#include "sim/engine/array_module.h"
#include "sim/engine/ddr_system.h"
#include "sim/engine/systemc_context.h"

namespace aiestall {
namespace {

// Times are reported in 64-bit picoseconds, which last about a hundred days.
constexpr Picoseconds kLongestRun = std::numeric_limits<std::int64_t>::max();

Progress progress_of(const Image& image, const Scheduler& scheduler) {
    Progress progress{scheduler.elapsed(), image.cores.empty() ? 0 : image.iterations};
    for (const Agent* agent : scheduler.agents()) {
        if (!agent->id().core()) continue;
        progress.iterations = std::min(progress.iterations, agent->counters().iterations.count);
    }
    return progress;
}

}  // namespace

Outcome simulate(const Image& image, const RunOptions& options) {
    const SystemCContext systemc;
    const Cycle limit = std::min(options.max_cycles, image.device.clock.cycles_in(kLongestRun));
    ClockDomain clock("clock", image.device.clock, limit, [&](const Scheduler& running) {
        if (options.on_progress) options.on_progress(progress_of(image, running));
        return options.tracer == nullptr ||
               options.tracer->next_wanted(running.elapsed()) != kNever;
    });
    Scheduler& scheduler = clock.scheduler();
    const Context context{image, scheduler, options.probe, options.tracer};
    ArrayModule array("array", context, options.build_seed);

    std::optional<DdrSystem> ddr;
    if (std::ranges::any_of(image.io_ports, &IoPort::uses_ddr)) {
        ddr.emplace(
            "ddr", context, clock, [&](LinkId id) -> LinkModule& { return array.link(id); },
            options);
    }
    sc_core::sc_start();
    clock.rethrow_failure();

    // To SystemC the three endings look alike: it has run out of events.
    Outcome outcome{.cycles = scheduler.elapsed()};
    if (!scheduler.finished()) {
        const bool stuck = scheduler.next_cycle() == kNever;
        outcome.status = stuck ? Status::deadlock : Status::cycle_limit;
        if (!stuck) outcome.cycles = limit;
    }
    for (Agent* agent : scheduler.agents()) {
        agent->close(outcome.cycles);
        outcome.agents[agent->id()] = agent->counters();
    }
    array.collect(outcome);
    if (ddr) ddr->collect(outcome);
    return outcome;
}

}  // namespace aiestall
