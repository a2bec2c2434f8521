#pragma once

#include "sim/input/front_end.h"

namespace aiestall {

/// The design as one tree, with its overlays, its settings and then its constraint files applied.
/// Throws if one is unreadable.
[[nodiscard]] Node load_design_tree(const DesignSource& source, Diagnostics& diagnostics);

}  // namespace aiestall
