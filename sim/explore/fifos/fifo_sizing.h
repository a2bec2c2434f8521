#pragma once

#include "sim/analysis/fifo_result.h"
#include "sim/engine/simulate.h"
#include "sim/input/graph/design.h"

namespace aiestall {

/// What `fifos` reports. Every depth in it has been simulated.
[[nodiscard]] FifoResult size_fifos(const Design& design, const RunOptions& run);

/// Adds to `advice` the depths that end the design's deadlock, or that there are none, if a few
/// short simulations can tell.
void confirm_fifo_cure(const Design& design, const RunOptions& run, Advice& advice);

}  // namespace aiestall
