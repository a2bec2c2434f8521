#include "sim/engine/simulate.h"

#include "sim/engine/array_module.h"
#include "sim/engine/ddr_system.h"
#include "sim/engine/systemc_context.h"

namespace aiestall {
namespace {

// Times are reported in 64-bit picoseconds, which last about a hundred days.
constexpr Picoseconds kLongestRun = std::numeric_limits<std::int64_t>::max();

Progress progress_of(const Image& image, const ClockDomain& clock, Cycle now) {
    if (image.cores.empty() || image.ending.has_fixed_work()) return {now};
    Progress progress{now, image.ending.iterations, image.ending.iterations};
    for (const Scheduler* scheduler : clock.schedulers()) {
        for (const Agent* agent : scheduler->agents()) {
            if (!agent->id().core()) continue;
            progress.iterations = std::min(progress.iterations, agent->counters().iterations.count);
        }
    }
    return progress;
}

std::uint64_t steps_of(const ClockDomain& clock) {
    std::uint64_t steps = 0;
    for (const Scheduler* scheduler : clock.schedulers()) steps += scheduler->steps();
    return steps;
}

std::optional<Cycle> first_watched(const RunOptions& options, Cycle now) {
    const Cycle traced = options.tracer != nullptr ? options.tracer->reached(now) : kNever;
    if (options.tracer != nullptr && traced == kNever) return {};
    return options.probe != nullptr && options.probe->reached(now) ? now : traced;
}

bool has_done_its_work(const Image& image, const Outcome& outcome) {
    if (image.ending.until == Ending::Until::iterations) return false;
    if (image.ending.until == Ending::Until::sequence)
        return std::ranges::all_of(outcome.agents, [&](const auto& entry) {
            const HostId host = entry.first.host();
            return !host || !image.hosts[host].must_finish || entry.second.finished_at;
        });
    bool has_moved = false;
    for (const auto& [agent, counters] : outcome.agents) {
        if (agent.core() && image.cores[agent.core()].must_finish && !counters.finished_at)
            return false;
        has_moved = has_moved || agent.core() || counters.descriptors > 0;
    }
    return has_moved;
}

// To SystemC the three endings look alike: it has run out of events.
Outcome ending_of(const std::vector<const Scheduler*>& schedulers, Cycle limit) {
    Cycle finished_at = 0;
    Cycle elapsed = 0;
    bool is_finished = true;
    bool is_still = true;
    for (const Scheduler* scheduler : schedulers) {
        finished_at = std::max(finished_at, scheduler->finished_at());
        elapsed = std::max(elapsed, scheduler->elapsed());
        is_finished = is_finished && scheduler->finished();
        is_still = is_still && scheduler->next_cycle() == kNever;
    }
    if (is_finished) return {Status::finished, finished_at};
    return is_still ? Outcome{Status::deadlock, elapsed} : Outcome{Status::cycle_limit, limit};
}

}  // namespace

Outcome simulate(const Image& image, const RunOptions& options) {
    SystemCContext systemc;
    const Cycle limit = std::min(options.max_cycles, image.device.clock.cycles_in(kLongestRun));
    ClockDomain clock("clock", image.device.clock, limit, options.skips, [&](Cycle now) {
        if (options.on_progress) options.on_progress(progress_of(image, clock, now));
        const bool is_spent = options.max_steps != kEndless && steps_of(clock) > options.max_steps;
        return is_spent ? std::nullopt : first_watched(options, now);
    });
    const Context coupled{image, clock.coupled(), options.probe, options.tracer};
    ArrayModule array("array", image, Islands(coupled, clock), options.build_seed);
    std::optional<DdrSystem> ddr;
    if (std::ranges::any_of(image.io_ports, &IoPort::uses_ddr))
        ddr.emplace("ddr", coupled, clock, array, options);
    if (image.ending.until == Ending::Until::standstill) clock.run_until_still();
    if (ddr) {
        sc_core::sc_start();
    } else {
        clock.leave_the_kernel();
        sc_core::sc_start(sc_core::SC_ZERO_TIME);
        systemc.run_apart([&] { clock.run_by_itself(); });
    }
    clock.conclude();

    Outcome outcome = ending_of(clock.schedulers(), limit);
    for (const Scheduler* scheduler : clock.schedulers()) {
        for (Agent* agent : scheduler->agents()) {
            agent->close(outcome.cycles);
            outcome.agents[agent->id()] = agent->counters();
        }
    }
    if (outcome.status == Status::deadlock && has_done_its_work(image, outcome))
        outcome.status = Status::finished;
    array.collect(outcome);
    if (ddr) ddr->collect(outcome);
    if (options.effort != nullptr) *options.effort = {clock.skipped(), steps_of(clock)};
    return outcome;
}

}  // namespace aiestall
