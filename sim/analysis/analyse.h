#pragma once

#include "models/base/image.h"
#include "sim/analysis/result.h"

namespace aiestall {

/// Reads a run's counters. It never looks at stall records, so it does not depend on their limit.
/// The period and the bottleneck are this run's own, and only a hang has advice.
[[nodiscard]] Result analyse(const Image& image, const Outcome& outcome);

/// Adds the advice on the result's bottleneck, on packets and on DDR.
void advise_on_pace(const Image& image, const Outcome& outcome, Result& result);

/// Only the device, the kernels and the buffers; `outcome` needs no more than its `kernels`.
void describe_layout(const Image& image, const Outcome& outcome, Result& result);

}  // namespace aiestall
