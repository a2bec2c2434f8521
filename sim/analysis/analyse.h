#pragma once

#include "models/base/image.h"
#include "sim/analysis/result.h"

namespace aiestall {

/// Reads a run's counters. It never looks at stall records, so it does not depend on their limit.
[[nodiscard]] Result analyse(const Image& image, const Outcome& outcome);

/// Only the device, the kernels and the buffers; `outcome` needs no more than its `kernels`.
void describe_layout(const Image& image, const Outcome& outcome, Result& result);

}  // namespace aiestall
