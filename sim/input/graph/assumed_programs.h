#pragma once

#include "sim/input/graph/design.h"
#include "sim/support/diagnostics.h"

namespace aiestall {

/// Gives each kernel that has no program a plain pass. A stream or cascade moves what its far end
/// does, or 32 words a call if neither says.
void assume_programs(Design& design, Diagnostics& diagnostics);

}  // namespace aiestall
