#pragma once

#include "sim/input/graph/design.h"
#include "sim/support/diagnostics.h"

namespace aiestall {

/// Gives each kernel that has no `repeat` the fewest calls in an iteration with which every net
/// carries as much out as in. Reports a cycle of nets whose sizes allow no such counts.
void infer_repeats(Design& design, Diagnostics& diagnostics);

}  // namespace aiestall
