#pragma once

#include <deque>
#include <exception>
#include <functional>
#include <optional>
#include <systemc>

#include "models/clock/island.h"

namespace aiestall {

/// The array's clock. The island that talks to DDR keeps in step with SystemC's time, and wakes the
/// clock in each cycle in which it can move; it jumps only while DDR is idle. The others need
/// nobody, so each runs a round of many cycles by itself, while its state is in the cache. SystemC
/// runs out of events when the run has finished, reached its limit, or cannot move.
class ClockDomain final : public sc_core::sc_module {
public:
    /// Called before each round, when all cycles before `now` have been run. Returns the first
    /// cycle from there on that somebody watches, or nothing to end the run.
    using Watcher = std::function<std::optional<Cycle>(Cycle now)>;

    /// Runs no cycle from `limit` on.
    ClockDomain(const sc_core::sc_module_name& name, Frequency frequency, Cycle limit, bool skips,
                Watcher watcher);

    [[nodiscard]] Scheduler& coupled() { return coupled_; }
    [[nodiscard]] Scheduler& add_island() { return islands_.emplace_back().scheduler(); }

    /// No island will count as finished, so the run lasts until nothing moves.
    void run_until_still() {
        coupled_.expect_finish();
        for (Island& island : islands_) island.scheduler().expect_finish();
    }
    /// For a module with a clock of its own: steps `agent` in `cycle`, which starts after now.
    void wake_from_outside(Agent& agent, Cycle cycle) {
        coupled_.wake(agent, cycle);
        if (!failure_) schedule_edge();
    }

    /// For such a module: ends the run, and has `conclude` throw `failure`.
    void fail(const std::exception_ptr& failure) {
        if (!failure_) failure_ = failure;
        edge_.cancel();
    }

    /// Call before SystemC starts. The domain then ignores its first edge, and waits for
    /// `run_by_itself`.
    void leave_the_kernel() { is_by_itself_ = true; }
    /// Runs to the end with no call to SystemC, which serves if there is no other clock.
    void run_by_itself();

    /// Call once, when SystemC has returned. Brings every island to the end of the run, and throws
    /// what a model threw, which SystemC would have replaced with a report of its own.
    void conclude();
    /// The coupled one first.
    [[nodiscard]] std::vector<const Scheduler*> schedulers() const;
    /// Summed over the islands.
    [[nodiscard]] Cycle skipped() const;

private:
    SC_HAS_PROCESS(ClockDomain);

    void start_of_simulation() override;
    void tick();
    void run_next_edge();
    void run_round(Cycle now);
    void run_finished_islands(Cycle horizon, Cycle reach);
    /// The run lasts at least up to here.
    [[nodiscard]] Cycle least_end() const;
    [[nodiscard]] Cycle next_edge() const;
    void schedule_edge();

    Island coupled_island_;
    Scheduler& coupled_ = coupled_island_.scheduler();
    std::deque<Island> islands_;
    Frequency frequency_;
    Cycle limit_;
    bool skips_;
    bool is_by_itself_ = false;
    Watcher watcher_;
    Cycle horizon_ = 0;  // The end of the current round.
    Cycle reach_ = 0;    // How far a jump may go in it.
    // Of the islands, as that round left them.
    Cycle islands_next_ = 0;
    Cycle islands_end_ = 0;
    bool islands_finished_ = false;
    Cycle now_ = 0;
    sc_core::sc_event edge_;
    std::exception_ptr failure_;
};

}  // namespace aiestall
