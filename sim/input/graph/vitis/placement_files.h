#pragma once

#include "sim/input/front_end.h"
#include "sim/input/graph/design.h"

namespace aiestall {

/// A .aiecst and ADF lines that hold `image`, which was made of `design`, as far as `rules` ask.
[[nodiscard]] PlacementExport placement_for_vitis(const Design& design, const Image& image,
                                                  const PlacementRules& rules);

}  // namespace aiestall
