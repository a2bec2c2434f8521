#include "sim/mapping/routing/switch_grid.h"

#include "sim/support/wording.h"

namespace aiestall {

// A route through a memory tile must keep its port number. That needs no rule here: the routes of
// a column are intervals on a line, so if each wire has links enough, numbers can be found.
unsigned SwitchGrid::capacity(Wire wire) const {
    const Switch at = wire / kWays;
    const unsigned column = at % device_.columns;
    const unsigned sideways = is_of_memory_tile(at) ? 0 : device_.switch_side_links;
    const bool faces_pl = row_of(at) == 0 && device_.has_plio(static_cast<int>(column));
    switch (wire % kWays) {
    case north: return at + device_.columns < switches() ? device_.switch_north_links : 0;
    case south: return row_of(at) > 0 ? device_.switch_south_links : 0;
    case east: return column + 1 < device_.columns ? sideways : 0;
    case west: return column > 0 ? sideways : 0;
    case from_pl: return faces_pl ? device_.plio_inputs : 0;
    case to_pl: return faces_pl ? device_.plio_outputs : 0;
    default:
        return row_of(at) == 0 && device_.has_noc(static_cast<int>(column)) ? device_.gmio_channels
                                                                            : 0;
    }
}

std::string SwitchGrid::describe(Switch at) const {
    return tile_phrase(
        device_.tile_at(static_cast<int>(at % device_.columns), static_cast<int>(row_of(at))));
}

}  // namespace aiestall
