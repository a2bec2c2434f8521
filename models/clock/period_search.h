#pragma once

#include <unordered_map>

#include "models/clock/scheduler.h"

namespace aiestall {

/// Looks for a state that an island has been in before, and then moves it on by whole periods.
class PeriodSearch {
public:
    PeriodSearch(Scheduler& scheduler, Snapshot::Unit unit)
        : scheduler_(scheduler), anchor_(unit), current_(unit) {}

    /// Call between two cycles. A jump ends by cycle `limit`. Returns the cycles jumped over.
    Cycle look(Cycle limit);
    /// Whether `look` would do anything but confirm a period. That keeps the search under a few
    /// percent of the run.
    [[nodiscard]] bool can_afford() const { return scheduler_.steps() >= next_step_; }
    void rest_for(std::uint64_t steps) { next_step_ = scheduler_.steps() + steps; }
    /// The cycle at which the state should come again; `kNever` while it knows of none.
    [[nodiscard]] Cycle due() const { return period_ > 0 ? anchor_.now() + period_ : kNever; }

private:
    void take(Snapshot& snapshot);
    void search();
    Cycle confirm(Cycle limit);

    Scheduler& scheduler_;
    // While it searches: when the island was last in a state with each hash.
    std::unordered_map<std::uint64_t, Cycle> seen_;
    std::uint64_t next_step_ = 0;
    std::uint64_t forgets_at_step_ = 0;
    // Once a hash has come again: the period, and the whole state at its start.
    Cycle period_ = 0;
    Snapshot anchor_;
    std::uint64_t reports_at_anchor_ = 0;
    Snapshot current_;
};

}  // namespace aiestall
