#pragma once

#include <functional>

#include "models/base/function.h"

namespace aiestall {

/// The sum of `weight` over every instruction that the first `calls` calls of `function` execute.
/// It is worked out from the loop counts, and stops growing at 2^62.
[[nodiscard]] std::uint64_t sum_over_calls(
    const Function& function, std::uint64_t calls,
    const std::function<std::uint64_t(const Instruction&)>& weight);

}  // namespace aiestall
