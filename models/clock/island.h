#pragma once

#include <unordered_map>

#include "models/clock/scheduler.h"

namespace aiestall {

/// Agents that are joined by memories, locks or links, and that nothing else can affect. An island
/// whose state recurs jumps ahead by whole periods, with exactly the result of running them.
class Island {
public:
    [[nodiscard]] Scheduler& scheduler() { return scheduler_; }
    [[nodiscard]] const Scheduler& scheduler() const { return scheduler_; }

    /// Runs the cycles before `horizon`; if it finishes on the way, only up to there. A jump may
    /// take it further, up to cycle `reach`. With a `reach` of 0 it does not look for periods.
    void run_until(Cycle horizon, Cycle reach);
    /// The cycles that it has jumped over.
    [[nodiscard]] Cycle skipped() const { return skipped_; }

private:
    void take(Snapshot& snapshot);
    void search();
    void confirm(Cycle reach);

    Scheduler scheduler_;
    Cycle skipped_ = 0;
    // While it searches: when it was last in a state with each hash.
    std::unordered_map<std::uint64_t, Cycle> seen_;
    std::uint64_t next_search_step_ = 0;
    Cycle last_checkpoint_ = 0;
    Cycle patience_ = Cycle{1} << 15U;  // How long its leader may be silent.
    // Once a hash has come again: the period, and the whole state at its start.
    Cycle period_ = 0;
    Snapshot anchor_;
    Snapshot current_;
};

}  // namespace aiestall
