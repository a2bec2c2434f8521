#pragma once

#include "sim/mapping/edits.h"
#include "sim/mapping/floorplan/netlist.h"

namespace aiestall::mlir {

/// Other tiles for the cores of `image` that its file leaves unplaced, or that `scope` frees,
/// within its usable columns. Memory tiles and shims stay.
[[nodiscard]] std::vector<Edits> other_floorplans(const Image& image, const FloorplanScope& scope);

}  // namespace aiestall::mlir
