#include "models/clock/island.h"

namespace aiestall {
namespace {

constexpr std::size_t kMostHashes = 2048;
// Keeps the search under a few percent of the run.
constexpr std::uint64_t kStepsForEachWord = 3;

}  // namespace

void Island::run_until(Cycle horizon, Cycle reach) {
    const bool was_finished = scheduler_.finished();
    while (scheduler_.next_cycle() < horizon && scheduler_.finished() == was_finished) {
        if (!scheduler_.run_until(horizon) || reach == 0) continue;
        if (scheduler_.finished() != was_finished) return;
        period_ > 0 ? confirm(reach) : search();
        last_checkpoint_ = scheduler_.elapsed();
    }
    if (reach == 0 || scheduler_.elapsed() - last_checkpoint_ < patience_) return;
    scheduler_.dismiss_leader();
    last_checkpoint_ = scheduler_.elapsed();
    patience_ *= 2;
}

void Island::take(Snapshot& snapshot) {
    snapshot.reset(scheduler_.elapsed());
    scheduler_.describe(snapshot);
}

void Island::search() {
    if (scheduler_.steps() < next_search_step_) return;
    take(anchor_);
    next_search_step_ = scheduler_.steps() + kStepsForEachWord * anchor_.size();
    if (seen_.size() == kMostHashes) seen_.clear();
    const auto [earlier, is_new] = seen_.try_emplace(anchor_.hash(), anchor_.now());
    if (is_new) return;
    period_ = anchor_.now() - earlier->second;
    seen_.clear();
}

// A hash is only a hint, and the counts of a first period still hold what came before it. So the
// jump rests on a further period, compared in full.
void Island::confirm(Cycle reach) {
    const Cycle due = anchor_.now() + period_;
    if (scheduler_.elapsed() < due) return;
    take(current_);
    if (current_.now() > due || !current_.repeats(anchor_)) {
        period_ = 0;
        return;
    }
    const std::uint64_t periods = current_.periods_ahead(anchor_, reach);
    current_.advance(anchor_, periods);
    skipped_ += periods * period_;
    take(anchor_);
}

}  // namespace aiestall
