#include "models/clock/island.h"

#include "models/base/random.h"

namespace aiestall {

void Island::run_until(Cycle horizon, Cycle limit) {
    const bool was_finished = scheduler_.finished();
    const bool searches =
        scheduler_.leeway.skips && std::min(limit, scheduler_.leeway.silent) > scheduler_.elapsed();
    for (Cycle next = scheduler_.next_cycle(); next < horizon; next = scheduler_.next_cycle()) {
        if (searches && next >= next_sample_) {
            sample_loops(limit);
            continue;
        }
        const bool is_at_checkpoint =
            scheduler_.run_until(searches ? std::min(horizon, next_sample_) : horizon);
        if (scheduler_.finished() != was_finished) return;
        if (!is_at_checkpoint || !searches) continue;
        skipped_ += of_calls_.look(limit);
        last_checkpoint_ = scheduler_.elapsed();
    }
    if (!searches || scheduler_.elapsed() - last_checkpoint_ < patience_) return;
    scheduler_.dismiss_leader();
    last_checkpoint_ = scheduler_.elapsed();
    patience_ *= 2;
}

// A loop has no checkpoints. At random times, two samples of a period of n cycles coincide after
// about the square root of n.
void Island::sample_loops(Cycle limit) {
    constexpr Cycle kLeastGap = 1024;
    constexpr std::uint64_t kStepsForEachAgent = 64;
    const std::vector<Agent*>& agents = scheduler_.agents();
    scheduler_.idle_until(next_sample_);
    if (of_passes_.due() == kNever && of_passes_.can_afford() &&
        std::ranges::none_of(agents, [&](const Agent* agent) {
            return agent->is_in_long_loop(scheduler_.elapsed());
        }))
        of_passes_.rest_for(kStepsForEachAgent * agents.size());
    skipped_ += of_passes_.look(limit);
    next_sample_ = of_passes_.due() != kNever
                       ? of_passes_.due()
                       : scheduler_.elapsed() + kLeastGap + next_random(random_) % kLeastGap;
}

}  // namespace aiestall
