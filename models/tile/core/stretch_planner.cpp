#include "models/tile/core/stretch_planner.h"

namespace aiestall {
namespace {

constexpr std::uint64_t kFewestWorthIt = 8;
constexpr std::uint64_t kFewestToRemember = 48;
constexpr std::size_t kMostRemembered = 512;
constexpr std::uint64_t kLongestStretch = std::uint64_t{1} << 20U;
constexpr std::uint64_t kLongestPause = 256;
constexpr std::uint64_t kStepsOfALookUp = 8;

/// Stretches end at the same points of every call, so that one which was disturbed finds back to
/// those that are known. The points grow sparser, so that a long call has few.
std::uint64_t fetches_to_next_point(std::uint64_t fetched) {
    const std::uint64_t gap =
        std::clamp<std::uint64_t>(std::bit_floor(fetched) / 8, 256, kLongestStretch);
    const std::uint64_t left = gap - fetched % gap;
    return left < kFewestWorthIt ? left + gap : left;
}

}  // namespace

const Stretch* StretchPlanner::plan(CallRunner& runner, KernelId kernel, std::uint64_t fetched,
                                    Cycle start) {
    const Leeway& leeway = scheduler_.leeway;
    if (start >= leeway.silent) {
        pause_ = kLongestPause;
        return nullptr;
    }
    runner.save(latest_.from);
    const auto known = known_.empty() ? known_.end() : known_.find(latest_.from.hash());
    const bool is_known = known != known_.end() && known->second.from == latest_.from;
    const Stretch& stretch = is_known ? known->second : rehearse(runner, kernel, fetched);
    scheduler_.count_steps(is_known ? kStepsOfALookUp : stretch.fetches);
    if (start + stretch.cycles <= leeway.reach(stretch.stalls == 0) &&
        stretch.finds_its_banks_free())
        return &stretch;
    runner.restore(stretch.from);
    note_failure(0);
    return nullptr;
}

const Stretch& StretchPlanner::rehearse(CallRunner& runner, KernelId kernel,
                                        std::uint64_t fetched) {
    const std::uint64_t to_point = fetches_to_next_point(fetched);
    latest_.rehearse(runner, kernel, device_, std::min(to_point, most_fetches_));
    runner.save(latest_.to);
    const bool is_whole = latest_.fetches == to_point || latest_.fetches < most_fetches_;
    if (scheduler_.leeway.skips && is_whole && latest_.fetches >= kFewestToRemember &&
        latest_.to.stepper.choices() == latest_.from.stepper.choices()) {
        if (known_.size() == kMostRemembered) known_.clear();
        known_.insert_or_assign(latest_.from.hash(), latest_);
    }
    return latest_;
}

void StretchPlanner::note_success(const Stretch& stretch) {
    if (stretch.fetches < kFewestWorthIt) return note_failure(0);
    most_fetches_ = std::min(4 * most_fetches_, kLongestStretch);
    pause_ = 0;
}

void StretchPlanner::note_failure(Cycle cycles) {
    most_fetches_ = kFirstTry;
    pause_ = cycles >= kFirstTry ? kFewestWorthIt : std::min(2 * pause_ + 16, kLongestPause);
}

}  // namespace aiestall
