#pragma once

#include "models/clock/period_search.h"

namespace aiestall {

/// Agents that are joined by memories, locks or links, and that nothing else can affect. An island
/// whose state recurs jumps ahead by whole periods, with exactly the result of running them.
class Island {
public:
    [[nodiscard]] Scheduler& scheduler() { return scheduler_; }
    [[nodiscard]] const Scheduler& scheduler() const { return scheduler_; }

    /// Runs the cycles before `horizon`; if it finishes on the way, only up to there. A jump may
    /// take it further, within its leeway and up to cycle `limit`. With a `limit` of 0 it does not
    /// look for periods.
    void run_until(Cycle horizon, Cycle limit);
    /// The cycles that it has jumped over.
    [[nodiscard]] Cycle skipped() const { return skipped_; }

private:
    void sample_loops(Cycle limit);

    Scheduler scheduler_;
    Cycle skipped_ = 0;
    Cycle last_checkpoint_ = 0;
    Cycle patience_ = Cycle{1} << 15U;  // How long its leader may be silent.
    Cycle next_sample_ = Cycle{1} << 13U;
    std::uint64_t random_ = 0;
    PeriodSearch of_calls_{scheduler_, Snapshot::Unit::calls};
    PeriodSearch of_passes_{scheduler_, Snapshot::Unit::passes};
};

}  // namespace aiestall
