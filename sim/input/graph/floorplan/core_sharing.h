#pragma once

#include "sim/input/graph/design.h"

namespace aiestall {

/// The kernels of each core. Those share one that the design puts on one tile, or that a constraint
/// does. Open kernels with a `runtime` share one with those that they pass buffers to, if the
/// design `prefers_shared_cores`; and with any other, if the cores would not be
/// enough.
[[nodiscard]] std::vector<std::vector<std::size_t>> kernels_by_core(const Design& design);

}  // namespace aiestall
