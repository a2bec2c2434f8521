#include "models/tile/core/sequencer.h"

namespace aiestall {

const Step* Sequencer::next() {
    while (next_ < program_.steps.size()) {
        const Step& step = program_.steps[next_++];
        if (const auto* loop = std::get_if<step::Loop>(&step.action)) {
            loops_.push_back({next_, loop->passes, ++loops_entered_});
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

void Sequencer::rewind() {
    next_ = 0;
    loops_.clear();
    rings_.assign(rings_.size(), {});
}

// A loop's passes can be counted down only if it has not been left and entered anew since an
// earlier snapshot. That holds for the outermost loop that will come round again. An inner one that
// has very many passes left is worth more, and its `entry` tells whether it is still the same.
void Sequencer::describe(Snapshot& snapshot) {
    constexpr std::uint64_t kManyPasses = 4096;
    snapshot.same(next_);
    for (const RingState& ring : rings_) snapshot.same(ring.position, ring.held);
    const OpenLoop* outermost = nullptr;
    const OpenLoop* counted = nullptr;
    for (const OpenLoop& loop : loops_) {
        if (outermost == nullptr && loop.passes_left > 1) outermost = &loop;
        if (loop.passes_left != kEndless && (&loop == outermost || loop.passes_left > kManyPasses))
            counted = &loop;
    }
    snapshot.same(counted != nullptr && counted != outermost ? counted->entry : 0);
    for (OpenLoop& loop : loops_) {
        snapshot.same(&loop == counted ? 0 : loop.passes_left);
        if (&loop == counted) snapshot.countdown(loop.passes_left);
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
    return {use.locks[use.locks.size() == 1 ? 0 : position(use.ring, ahead)], use.value,
            use.is_exact};
}

void Sequencer::let_go_oldest(RingId ring) {
    RingState& state = rings_[ring.index];
    state.position = position(ring, 1);
    --state.held;
}

}  // namespace aiestall
