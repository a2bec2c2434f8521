#pragma once

#include "sim/design/design.h"
#include "sim/formats/design_source.h"

namespace aiestall {

/// Reads a design that is to be simulated.
[[nodiscard]] Design read_whole(const DesignSource& source, Diagnostics& diagnostics);
/// Refuses a design that can only be checked.
void need_whole(const Design& design, const Node& root);

}  // namespace aiestall
