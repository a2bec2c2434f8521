#pragma once

#include "sim/input/front_end.h"
#include "sim/input/graph/design.h"
#include "sim/support/tree.h"

namespace aiestall {

/// Throws with all of `diagnostics` if any is an error; warnings stay there.
[[nodiscard]] Design read_design(const Node& root, Diagnostics& diagnostics);
/// The same, but the tiles that it leaves out stay open.
[[nodiscard]] Design read_open_design(const Node& root, Diagnostics& diagnostics);

}  // namespace aiestall
