#pragma once

#include "sim/design/design.h"
#include "sim/formats/design_source.h"
#include "sim/formats/tree.h"

namespace aiestall {

/// Throws with all of `diagnostics` if any is an error; warnings stay there.
[[nodiscard]] Design read_design(const Node& root, Diagnostics& diagnostics);

}  // namespace aiestall
