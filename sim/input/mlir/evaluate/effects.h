#pragma once

#include <map>

#include "models/base/program.h"
#include "sim/input/mlir/evaluate/value.h"

namespace aiestall::mlir {

/// A ring of a core's main program, and how far past its current position.
struct Place {
    RingId ring;
    std::uint32_t ahead = 0;

    auto operator<=>(const Place&) const = default;
};

/// One thing that evaluating a body has shown it to do.
struct Effect {
    enum class Kind : std::uint8_t { step, call, load, store, work, transfer, loop };

    Kind kind = Kind::step;
    const Op* op = nullptr;
    Step step;
    std::vector<Place> places;     ///< A call's memrefs, or that of an access.
    std::optional<Affine> offset;  ///< Of an access, in bytes, unless it depends on data.
    Bytes bytes = 0;
    StreamPortId port;

    std::size_t variant = 0;  ///< For a call of compiled code, as CompiledKernels counts them.
    std::vector<std::optional<std::int32_t>> numbers;  ///< A call's other arguments.

    std::uint64_t passes = 0;
    std::size_t level = 0;  ///< Which slope of an Affine goes with this loop.
    std::vector<Effect> body;
};

using Effects = std::vector<Effect>;

/// What a body carries from one operation to the next, beside its SSA values.
struct MachineState {
    struct Hold {
        std::int64_t held = 0;
        std::int64_t turn = 0;  ///< The objects released so far, modulo the depth.
        std::int64_t depth = 1;
    };
    /// A buffer or the stack, and an offset in it.
    using Cell = std::tuple<Value::Kind, std::uint32_t, std::int64_t>;

    std::map<Cell, Value> cells;  ///< Those whose contents are known.
    std::map<std::uint32_t, Hold> fifo_ends;
};

}  // namespace aiestall::mlir
