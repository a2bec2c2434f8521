#pragma once

#include "sim/input/graph/design.h"

namespace aiestall {

/// The design with only `kernels`. Their PLIOs stay, and ideal ones stand in for all else that they
/// are connected to. Nothing if that would change what they do.
[[nodiscard]] std::optional<Design> excerpt_of(const Design& design,
                                               const std::vector<KernelId>& kernels);

}  // namespace aiestall
