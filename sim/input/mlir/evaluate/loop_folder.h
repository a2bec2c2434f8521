#pragma once

#include <functional>

#include "sim/input/mlir/evaluate/arithmetic.h"
#include "sim/input/mlir/evaluate/effects.h"

namespace aiestall::mlir {

/// Runs loops, and keeps as loops the stretches of passes that do the same. It runs a few passes to
/// guess by how much each carried value grows, and then one more with the pass's number as an
/// unknown. If that one needs no value that it cannot tell, and bears the guess out, it stands for
/// them all. Whatever does not fold is unrolled.
class LoopFolder {
public:
    /// Runs one pass, and leaves the values for the next. Returns false if the loop has ended.
    using Pass = std::function<bool(Values& carried)>;

    explicit LoopFolder(bool folds) : folds_(folds) {}

    /// Runs `count` passes, which may be `kEndless`, or up to the one that ends the loop.
    void run(const Op& op, Values& carried, std::uint64_t count, const Pass& pass);

    [[nodiscard]] const Passes& passes() const { return passes_; }

    Effects effects;
    MachineState state;
    bool has_halted = false;  ///< Nothing that follows is ever reached.

private:
    struct LoopState {
        MachineState state;
        Values carried;
    };
    struct Stretch {
        std::uint64_t period = 0;
        std::uint64_t times = 0;
        Effects body;
        LoopState end;

        [[nodiscard]] std::uint64_t passes() const {
            return times == kEndless ? kEndless : period * times;
        }
    };
    class Search;

    /// Runs `count` passes from `loop_state` on, apart from the real effects. Returns what they
    /// did, unless the loop ended.
    std::optional<Effects> rehearse(LoopState& loop_state, std::uint64_t count, const Pass& pass);

    bool folds_;
    std::size_t depth_ = 0;
    Passes passes_ = one_pass();
};

}  // namespace aiestall::mlir
