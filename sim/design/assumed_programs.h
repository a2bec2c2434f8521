#pragma once

#include "sim/design/design.h"
#include "sim/design/diagnostics.h"

namespace aiestall {

/// Gives each kernel that has no program a plain pass. Its buffers advance in proportion to their
/// sizes, with inputs paired in a bundle. A stream or cascade moves what its far end does, or 32
/// words a call if neither says. An input that depends on the kernel's own output is read last.
void assume_programs(Design& design, Diagnostics& diagnostics);

}  // namespace aiestall
