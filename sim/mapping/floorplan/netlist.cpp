#include "sim/mapping/floorplan/netlist.h"

#include <algorithm>

#include "sim/support/wording.h"

namespace aiestall {

bool FloorplanScope::keeps(const std::string& name) const {
    return std::ranges::any_of(keep,
                               [&](const std::string& pattern) { return matches(pattern, name); });
}

}  // namespace aiestall
