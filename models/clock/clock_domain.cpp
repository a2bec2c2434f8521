#include "models/clock/clock_domain.h"

#include "models/base/probe.h"

namespace aiestall {
namespace {

constexpr Cycle kUnwatchedRoundCycles = 8192;

}  // namespace

ClockDomain::ClockDomain(const sc_core::sc_module_name& name, Frequency frequency, Cycle limit,
                         bool skips, Watcher watcher)
    : sc_module(name),
      frequency_(frequency),
      limit_(limit),
      skips_(skips),
      watcher_(std::move(watcher)) {
    SC_METHOD(tick);
    sensitive << edge_;
    dont_initialize();
}

void ClockDomain::start_of_simulation() {
    if (limit_ > 0) edge_.notify(sc_core::SC_ZERO_TIME);
}

void ClockDomain::run_next_edge() {
    now_ = next_edge();
    if (now_ >= horizon_) run_round(now_);
    if (now_ < limit_ && (!coupled_.finished() || now_ < islands_end_))
        coupled_island_.run_until(now_ + 1, coupled_.finished() ? 0 : reach_);
}

void ClockDomain::run_by_itself() {
    for (bool goes_on = limit_ > 0; goes_on; goes_on = next_edge() < limit_) run_next_edge();
}

void ClockDomain::tick() {
    if (is_by_itself_) return;
    try {
        run_next_edge();
        schedule_edge();
    } catch (...) {
        failure_ = std::current_exception();
    }
}

Cycle ClockDomain::least_end() const {
    return std::min(limit_,
                    std::max(islands_end_, coupled_.finished() ? coupled_.finished_at() : now_));
}

// An island that has finished may still move, but only for as long as the run lasts.
void ClockDomain::run_finished_islands(Cycle horizon, Cycle reach) {
    for (Island& island : islands_) {
        if (island.scheduler().finished())
            island.run_until(std::min(horizon, least_end()), std::min(reach, least_end()));
    }
}

void ClockDomain::run_round(Cycle now) {
    run_finished_islands(now, 0);
    const std::optional<Cycle> watched = watcher_(now);
    if (!watched) {
        limit_ = now;
        return;
    }
    const bool is_watched = *watched <= now;
    const Cycle bound = is_watched ? limit_ : std::min(limit_, *watched);
    horizon_ = std::min(now + (is_watched ? kWatchedRoundCycles : kUnwatchedRoundCycles), bound);
    reach_ = skips_ && !is_watched ? bound : 0;

    islands_finished_ = true;
    for (Island& island : islands_) {
        const Scheduler& scheduler = island.scheduler();
        if (!scheduler.finished()) island.run_until(horizon_, reach_);
        islands_finished_ = islands_finished_ && scheduler.finished();
        islands_end_ = std::max(
            islands_end_, scheduler.finished() ? scheduler.finished_at() : scheduler.next_cycle());
    }
    run_finished_islands(horizon_, reach_);
    islands_next_ = kNever;
    for (const Island& island : islands_)
        islands_next_ = std::min(islands_next_, island.scheduler().next_cycle());
}

Cycle ClockDomain::next_edge() const {
    const Cycle next = std::min(coupled_.next_cycle(), std::max(islands_next_, horizon_));
    const bool is_over = islands_finished_ && coupled_.finished() && next >= least_end();
    return is_over ? kNever : next;
}

void ClockDomain::schedule_edge() {
    const Cycle next = next_edge();
    if (next >= limit_) return;
    const Picoseconds now = simcontext()->time_stamp().value();
    const Picoseconds time = frequency_.time_of(next);
    // An edge of this very instant has its wake-up pending already.
    if (time > now) edge_.notify(sc_core::sc_time::from_value(time - now));
}

void ClockDomain::conclude() {
    if (failure_) std::rethrow_exception(failure_);
    if (!coupled_.finished()) now_ = limit_;
    run_finished_islands(limit_, 0);
}

std::vector<const Scheduler*> ClockDomain::schedulers() const {
    std::vector<const Scheduler*> all{&coupled_};
    for (const Island& island : islands_) all.push_back(&island.scheduler());
    return all;
}

Cycle ClockDomain::skipped() const {
    Cycle cycles = coupled_island_.skipped();
    for (const Island& island : islands_) cycles += island.skipped();
    return cycles;
}

}  // namespace aiestall
