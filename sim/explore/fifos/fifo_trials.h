#pragma once

#include <map>
#include <optional>

#include "sim/analysis/result.h"
#include "sim/engine/simulate.h"
#include "sim/input/graph/design.h"

namespace aiestall {

/// A `fifo_depth` for each of a design's `nets`, that is, for each branch.
using Depths = std::vector<Words>;

/// Simulates one design with many sets of FIFO depths, each set once.
class FifoTrials {
public:
    struct Trial {
        bool fits = false;  ///< Whether it could be placed and routed.
        Status status = Status::deadlock;
        double period = 0;
        Deadlock deadlock;

        [[nodiscard]] bool finishes() const { return fits && status == Status::finished; }
    };

    /// Thrown when a trial reaches the cycle limit, or all of them together the budget.
    struct OutOfCycles {};

    /// `budget` counts cycles of single agents.
    FifoTrials(Design design, RunOptions run, Cycle budget = kNever);

    /// `ideal` adds depth that takes no memory, no channel and no time.
    const Trial& run(const Depths& depths, const Depths& ideal = {});

    [[nodiscard]] const Design& design() const { return design_; }
    [[nodiscard]] const Depths& given() const { return given_; }
    [[nodiscard]] std::size_t count() const { return trials_.size(); }
    /// Depths are multiples of this.
    [[nodiscard]] Words step() const { return design_.device.switch_fifo_words; }
    /// No FIFO is larger than a tile's memory.
    [[nodiscard]] Words deepest() const {
        return design_.device.compute_tile.memory.bytes / kWordBytes;
    }
    /// False for cascades, and for nets whose ends share their buffers.
    [[nodiscard]] bool takes_fifo(std::size_t net) const { return takes_fifo_[net]; }

private:
    Design design_;
    Depths given_;
    std::vector<bool> takes_fifo_;
    RunOptions run_;
    Cycle budget_;
    std::map<std::pair<Depths, Depths>, Trial> trials_;
};

}  // namespace aiestall
