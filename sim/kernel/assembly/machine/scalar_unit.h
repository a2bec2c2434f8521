#pragma once

#include "sim/kernel/assembly/code.h"
#include "sim/kernel/assembly/machine/value.h"

namespace aiestall::assembly {

/// One of the operations that work a result out from `a` and `b`, with no carry.
[[nodiscard]] Value calculate(Opcode code, const Value& a, const Value& b, Horizons& horizons);

struct SumAndCarry {
    Value sum;
    Value carry;  ///< Of a subtraction, the borrow.
};

[[nodiscard]] SumAndCarry add_with_carry(const Value& a, const Value& b, const Value& carry,
                                         bool subtracts, Horizons& horizons);

/// Nothing if `value` is unknown.
[[nodiscard]] std::optional<bool> is_zero(const Value& value, Horizons& horizons);

}  // namespace aiestall::assembly
