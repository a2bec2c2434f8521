#pragma once

#include "sim/analysis/run.h"
#include "sim/engine/simulate.h"
#include "sim/input/front_end.h"

namespace aiestall {

/// What `fifos` reports on `given`, a legal build of `design`. Every depth in it has been
/// simulated.
[[nodiscard]] FifoResult size_fifos(const FrontEnd& design, const Build& given,
                                    const RunOptions& options);

/// Gives the advice of a `run` that hangs the depths with which it finishes, or notes that there
/// are none, if a few short simulations can tell.
void confirm_cure(const FrontEnd& design, const RunOptions& options, Run& run);

}  // namespace aiestall
