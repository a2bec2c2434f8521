#include "models/tile/sequencer.h"

namespace aiestall {

const Step* Sequencer::next() {
    while (next_ < program_.steps.size()) {
        const Step& step = program_.steps[next_++];
        if (const auto* loop = std::get_if<step::Loop>(&step.action)) {
            loops_.push_back({next_, loop->passes});
        } else if (std::holds_alternative<step::EndLoop>(step.action)) {
            OpenLoop& open = loops_.back();
            if (open.passes_left == kEndless || --open.passes_left > 0) {
                next_ = open.body;
            } else {
                loops_.pop_back();
            }
        } else if (const auto* advance = std::get_if<step::Advance>(&step.action)) {
            rings_[advance->ring.index].position = position(advance->ring, 1);
        } else {
            return &step;
        }
    }
    return nullptr;
}

// Only the outermost loop that will come round again cannot have been left and entered anew since
// an earlier snapshot, so only its passes can be counted down.
void Sequencer::describe(Snapshot& snapshot) {
    snapshot.same(next_);
    for (const RingState& ring : rings_) snapshot.same(ring.position, ring.held);
    bool is_outermost = true;
    for (OpenLoop& loop : loops_) {
        const bool counts_down =
            is_outermost && loop.passes_left > 1 && loop.passes_left != kEndless;
        snapshot.same(counts_down ? 0 : loop.passes_left);
        if (counts_down) snapshot.countdown(loop.passes_left);
        is_outermost = is_outermost && loop.passes_left == 1;
    }
}

std::uint32_t Sequencer::position(RingId ring, std::uint32_t ahead) const {
    const auto size = static_cast<std::uint32_t>(program_.rings[ring].regions.size());
    return (rings_[ring.index].position + ahead) % size;
}

RegionId Sequencer::region(RingId ring, std::uint32_t ahead) const {
    return program_.rings[ring].regions[position(ring, ahead)];
}

LockAction Sequencer::action(const LockUse& use, std::uint32_t ahead) const {
    return {use.locks[use.locks.size() == 1 ? 0 : position(use.ring, ahead)], use.value};
}

void Sequencer::let_go_oldest(RingId ring) {
    RingState& state = rings_[ring.index];
    state.position = position(ring, 1);
    --state.held;
}

}  // namespace aiestall
