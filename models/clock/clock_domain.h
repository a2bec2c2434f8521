#pragma once

#include <deque>
#include <exception>
#include <functional>
#include <optional>
#include <systemc>

#include "models/clock/island.h"
#include "models/clock/timeline.h"

namespace aiestall {

/// The first cycles, from some time on, of which somebody wants to be told.
struct Watch {
    Watch(Cycle everything) : Watch(everything, everything) {}
    Watch(Cycle first_report, Cycle first_access) : reports(first_report), accesses(first_access) {}

    Cycle reports;  ///< Stalls, beats and changes of state.
    Cycle accesses;
};

/// The array's clock. The island that talks to DDR keeps in step with the timeline, and wakes the
/// clock in each cycle in which it can move; it jumps only while DDR is idle. The others need
/// nobody, so each runs a round of many cycles by itself, while its state is in the cache. The
/// timeline runs out of alarms when the run has finished, reached its limit, or cannot move.
class ClockDomain final : public sc_core::sc_module {
public:
    /// Called before each round, when all cycles before `now` have been run. Returns nothing to
    /// end the run.
    using Watcher = std::function<std::optional<Watch>(Cycle now)>;

    /// Runs no cycle from `limit` on.
    ClockDomain(const sc_core::sc_module_name& name, Frequency frequency, Cycle limit, bool skips,
                Watcher watcher);

    [[nodiscard]] Timeline& timeline() { return timeline_; }
    [[nodiscard]] Scheduler& coupled() { return coupled_; }
    [[nodiscard]] Scheduler& add_island() {
        return islands_.emplace_back(&built_.emplace_back())->scheduler();
    }

    /// No island will count as finished, so the run lasts until nothing moves.
    void run_until_still() {
        coupled_.expect_finish();
        for (Island* island : islands_) island->scheduler().expect_finish();
    }
    /// For a module with a clock of its own: steps `agent` in `cycle`, which starts after now.
    void wake_from_outside(Agent& agent, Cycle cycle) {
        coupled_.wake(agent, cycle);
        schedule_edge();
    }

    /// For such a module: ends the run, and has `conclude` throw `failure`.
    void fail(const std::exception_ptr& failure) {
        if (!failure_) failure_ = failure;
        timeline_.stop();
    }

    /// Does not run those of `schedulers` that are marked, whose results the caller has. The run
    /// still lasts up to `end`, when they would have finished.
    void leave_out(const std::vector<bool>& is_known, Cycle end);

    /// Call once, when SystemC has returned. Brings every island to the end of the run, and throws
    /// what a model threw, which SystemC would have replaced with a report of its own.
    void conclude();
    /// Then closes the books of a run of `end` cycles.
    void close(Cycle end);
    /// Set before the run, it keeps every stream from becoming a steady flow.
    bool steps_every_word = false;
    /// The most that may run islands side by side.
    std::size_t threads = 1;
    /// Called whenever SystemC has given the clocks their turn.
    std::function<void()> after_tick;
    /// The coupled one first.
    [[nodiscard]] std::vector<const Scheduler*> schedulers() const;
    /// For each of those, the cycles that it has jumped over.
    [[nodiscard]] std::vector<Cycle> skipped() const;

private:
    SC_HAS_PROCESS(ClockDomain);

    void start_of_simulation() override;
    void tick();
    void run_next_edge();
    void run_round(Cycle now);
    void run_unfinished_islands();
    void run_finished_islands(Cycle horizon, bool may_jump);
    /// The run lasts at least up to here.
    [[nodiscard]] Cycle least_end() const;
    [[nodiscard]] Cycle next_edge() const;
    void schedule_edge();

    Island coupled_island_;
    Scheduler& coupled_ = coupled_island_.scheduler();
    std::deque<Island> built_;
    std::vector<Island*> islands_;  // Those that run.
    Frequency frequency_;
    Cycle limit_;
    bool skips_;
    Watcher watcher_;
    Cycle horizon_ = 0;  // The end of the current round.
    // Of the islands, as that round left them.
    Cycle islands_next_ = 0;
    Cycle islands_end_ = 0;
    bool islands_finished_ = false;
    std::optional<std::uint64_t> steps_in_round_;
    Cycle now_ = 0;
    Timeline timeline_;
    Timeline::Alarm& edge_;
    std::exception_ptr failure_;
};

}  // namespace aiestall
