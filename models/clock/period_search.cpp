#include "models/clock/period_search.h"

namespace aiestall {
namespace {

constexpr std::size_t kMostHashes = 2048;
constexpr std::uint64_t kStepsForEachWord = 3;

}  // namespace

Cycle PeriodSearch::look(Cycle limit) {
    if (period_ > 0) return confirm(limit);
    if (can_afford()) search();
    return 0;
}

void PeriodSearch::take(Snapshot& snapshot) {
    snapshot.reset(scheduler_.elapsed());
    scheduler_.describe(snapshot);
}

void PeriodSearch::search() {
    const std::uint64_t steps_before = scheduler_.steps();
    take(anchor_);
    reports_at_anchor_ = scheduler_.reports();
    // The shortcuts that the snapshot has ended are part of its cost.
    rest_for(kStepsForEachWord * (anchor_.size() + scheduler_.steps() - steps_before));
    const std::uint64_t hash = anchor_.hash();
    if (const auto earlier = seen_.find(hash); earlier != seen_.end()) {
        period_ = anchor_.now() - earlier->second;
        seen_.clear();
        return;
    }
    // A full table is kept ever longer, so that a period of any length is found in the end.
    if (seen_.size() == kMostHashes && scheduler_.steps() >= forgets_at_step_) {
        seen_.clear();
        forgets_at_step_ = 2 * scheduler_.steps();
    }
    if (seen_.size() < kMostHashes) seen_.emplace(hash, anchor_.now());
}

// A hash is only a hint, and the counts of a first period still hold what came before it. So the
// jump rests on a further period, compared in full.
Cycle PeriodSearch::confirm(Cycle limit) {
    const Cycle now = scheduler_.elapsed();
    if (now < due()) return 0;
    const Cycle reach = scheduler_.leeway.reach(scheduler_.reports() == reports_at_anchor_);
    const bool is_in_time = now == due() && reach > now;
    if (is_in_time) take(current_);
    if (!is_in_time || !current_.repeats(anchor_)) {
        period_ = 0;
        return 0;
    }
    const std::uint64_t periods = current_.periods_ahead(anchor_, std::min(reach, limit));
    current_.advance(anchor_, periods);
    take(anchor_);
    reports_at_anchor_ = scheduler_.reports();
    return periods * period_;
}

}  // namespace aiestall
