#pragma once

#include "sim/input/graph/design.h"
#include "sim/mapping/edits.h"
#include "sim/mapping/floorplan/netlist.h"

namespace aiestall {

/// Gives a tile to each kernel and shared buffer that has none: by the first floorplan that is
/// legal and obeys the constraints, or else by the nearest to that. Throws if it finds none at all.
void fill_open_tiles(Design& design);

/// As `FrontEnd::floorplans`, for a design whose tiles are filled.
[[nodiscard]] std::vector<Edits> floorplans_for(const Design& given, const FloorplanScope& scope);

}  // namespace aiestall
