#pragma once

#include "sim/analysis/run.h"
#include "sim/engine/simulate.h"
#include "sim/input/front_end.h"

namespace aiestall {

/// Gives a run its steady state and the bottleneck that a simulation confirms. That is all that a
/// row of a table needs.
void find_pace(Run& run, const RunOptions& options);
/// The second half of that, for a run that has been settled with the work `spent`.
void confirm_pace(Run& run, const RunOptions& options, std::uint64_t spent);

/// The same, and says what there is to gain: from the bottleneck, and from each piece of advice,
/// which it makes and ranks by that. `design` is what the run was built from.
void assess(Run& run, const FrontEnd& design, const RunOptions& options);

}  // namespace aiestall
