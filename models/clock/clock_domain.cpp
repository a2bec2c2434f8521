#include "models/clock/clock_domain.h"

#include <atomic>
#include <future>

#include "models/base/probe.h"

namespace aiestall {
namespace {

constexpr Cycle kUnwatchedRoundCycles = 8192;
// Starting a thread takes about a tenth as long.
constexpr std::uint64_t kStepsWorthAThread = 20'000;
constexpr std::size_t kIslandsWorthAThreadAtFirst = 2;

}  // namespace

ClockDomain::ClockDomain(const sc_core::sc_module_name& name, Frequency frequency, Cycle limit,
                         bool skips, Watcher watcher)
    : sc_module(name),
      frequency_(frequency),
      limit_(limit),
      skips_(skips),
      watcher_(std::move(watcher)),
      edge_(timeline_.add_alarm([this] { run_next_edge(); })) {
    SC_METHOD(tick);
    sensitive << timeline_.event();
    dont_initialize();
}

void ClockDomain::start_of_simulation() {
    if (limit_ > 0) edge_.set(0);
}

void ClockDomain::leave_out(const std::vector<bool>& is_known, Cycle end) {
    islands_.clear();
    for (std::size_t index = 0; index < built_.size(); ++index) {
        if (!is_known[1 + index]) islands_.push_back(&built_[index]);
    }
    islands_end_ = end;
}

void ClockDomain::run_next_edge() {
    now_ = next_edge();
    if (now_ >= horizon_) run_round(now_);
    if (now_ < limit_ && (!coupled_.finished() || now_ < islands_end_))
        coupled_island_.run_until(now_ + 1, coupled_.finished() ? 0 : limit_);
    schedule_edge();
}

void ClockDomain::tick() {
    try {
        timeline_.ring_due();
    } catch (...) {
        fail(std::current_exception());
    }
    if (after_tick) after_tick();
}

Cycle ClockDomain::least_end() const {
    return std::min(limit_,
                    std::max(islands_end_, coupled_.finished() ? coupled_.finished_at() : now_));
}

// An island that has finished may still move, but only for as long as the run lasts.
void ClockDomain::run_finished_islands(Cycle horizon, bool may_jump) {
    for (Island* island : islands_) {
        if (island->scheduler().finished())
            island->run_until(std::min(horizon, least_end()), may_jump ? least_end() : 0);
    }
}

// Islands share nothing that changes, so no result depends on which thread runs which.
void ClockDomain::run_unfinished_islands() {
    std::atomic<std::size_t> next = 0;
    std::atomic<std::uint64_t> steps = 0;
    const auto run_some = [&] {
        for (std::size_t index = next++; index < islands_.size(); index = next++) {
            const Scheduler& scheduler = islands_[index]->scheduler();
            if (scheduler.finished()) continue;
            const std::uint64_t before = scheduler.steps();
            islands_[index]->run_until(horizon_, limit_);
            steps += scheduler.steps() - before;
        }
    };
    const std::size_t worth_it = steps_in_round_ ? *steps_in_round_ / kStepsWorthAThread
                                                 : islands_.size() / kIslandsWorthAThreadAtFirst;
    std::vector<std::future<void>> helpers;
    while (helpers.size() + 1 < std::min({threads, islands_.size(), worth_it}))
        helpers.push_back(std::async(std::launch::async, run_some));
    run_some();
    for (std::future<void>& helper : helpers) helper.get();
    steps_in_round_ = steps;
}

void ClockDomain::run_round(Cycle now) {
    run_finished_islands(now, false);
    const std::optional<Watch> watch = watcher_(now);
    if (!watch) {
        limit_ = now;
        return;
    }
    // Rounds end at fixed cycles, so that the work in one island does not depend on the others.
    horizon_ =
        std::min(limit_, watch->reports <= now
                             ? now + kWatchedRoundCycles
                             : std::min(watch->reports, round_up(now + 1, kUnwatchedRoundCycles)));
    const Leeway leeway{watch->reports, watch->accesses, skips_, !steps_every_word};
    coupled_.leeway = leeway;
    for (Island* island : islands_) island->scheduler().leeway = leeway;
    run_unfinished_islands();

    islands_finished_ = true;
    for (const Island* island : islands_) {
        const Scheduler& scheduler = island->scheduler();
        islands_finished_ = islands_finished_ && scheduler.finished();
        islands_end_ = std::max(
            islands_end_, scheduler.finished() ? scheduler.finished_at() : scheduler.next_cycle());
    }
    run_finished_islands(horizon_, true);
    islands_next_ = kNever;
    for (const Island* island : islands_)
        islands_next_ = std::min(islands_next_, island->scheduler().next_cycle());
}

Cycle ClockDomain::next_edge() const {
    const Cycle next = std::min(coupled_.next_cycle(), std::max(islands_next_, horizon_));
    const bool is_over = islands_finished_ && coupled_.finished() && next >= least_end();
    return is_over ? kNever : next;
}

void ClockDomain::schedule_edge() {
    const Cycle next = next_edge();
    if (next < limit_) edge_.set(frequency_.time_of(next));
}

void ClockDomain::conclude() {
    if (failure_) std::rethrow_exception(failure_);
    if (!coupled_.finished()) now_ = limit_;
    run_finished_islands(limit_, false);
}

void ClockDomain::close(Cycle end) {
    coupled_.close(end);
    for (Island* island : islands_) island->scheduler().close(end);
}

std::vector<const Scheduler*> ClockDomain::schedulers() const {
    std::vector<const Scheduler*> all{&coupled_};
    for (const Island& island : built_) all.push_back(&island.scheduler());
    return all;
}

std::vector<Cycle> ClockDomain::skipped() const {
    std::vector<Cycle> all{coupled_island_.skipped()};
    for (const Island& island : built_) all.push_back(island.skipped());
    return all;
}

}  // namespace aiestall
