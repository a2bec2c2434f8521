#pragma once

#include "sim/input/mlir/evaluate/value.h"

namespace aiestall::mlir {

/// For each loop that is being tried, its passes; 1 for the others.
using Passes = std::array<std::uint64_t, limits::kLoopNesting>;

[[nodiscard]] inline Passes one_pass() {
    Passes passes;
    passes.fill(1);
    return passes;
}

/// mlir-aie writes "for ever" as a bound of 2^32 - 1 or more, which unrolling rounds down a little.
inline constexpr std::int64_t kForever = 0xFFFFFF00;

/// `one + factor * other`, in the arithmetic of 64 bits.
[[nodiscard]] Value add(const Value& one, const Value& other, std::int64_t factor = 1);

[[nodiscard]] bool is_arithmetic(const Op& op);
/// The result of such an operation, if it is the same affine function in all of `passes`.
[[nodiscard]] Value calculate(const Op& op, const Names& names, const Passes& passes);

}  // namespace aiestall::mlir
