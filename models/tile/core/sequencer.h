#pragma once

#include <vector>

#include "models/base/program.h"
#include "models/clock/snapshot.h"

namespace aiestall {

/// Walks a main program: it takes the loops and keeps the rings' positions.
class Sequencer {
public:
    explicit Sequencer(const MainProgram& program)
        : program_(program), rings_(program.rings.size()) {}

    /// The next step that is neither a loop's nor a ring's; none at the program's end.
    [[nodiscard]] const Step* next();
    void rewind();

    /// Of the step that `next` gave last.
    [[nodiscard]] LabelId site() const {
        return next_ == 0 ? LabelId{} : program_.steps[next_ - 1].site;
    }
    [[nodiscard]] RegionId region(RingId ring, std::uint32_t ahead) const;
    [[nodiscard]] LockAction action(const LockUse& use, std::uint32_t ahead) const;

    // A function that locks a port itself holds the positions from the current one on.
    [[nodiscard]] std::uint32_t held(RingId ring) const { return rings_[ring.index].held; }
    void hold_next(RingId ring) { ++rings_[ring.index].held; }
    void let_go_oldest(RingId ring);

    void describe(Snapshot& snapshot);

private:
    struct RingState {
        std::uint32_t position = 0;
        std::uint32_t held = 0;
    };
    struct OpenLoop {
        std::size_t body;
        std::uint64_t passes_left;
        std::uint64_t entry;
    };

    [[nodiscard]] std::uint32_t position(RingId ring, std::uint32_t ahead) const;

    const MainProgram& program_;
    std::size_t next_ = 0;
    std::vector<RingState> rings_;
    std::vector<OpenLoop> loops_;
    std::uint64_t loops_entered_ = 0;
};

}  // namespace aiestall
