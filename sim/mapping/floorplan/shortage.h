#pragma once

#include "sim/mapping/floorplan/netlist.h"
#include "sim/support/diagnostics.h"

namespace aiestall {

/// Throws, with the numbers, if counting alone shows that no floorplan has room for `netlist`.
void refuse_shortage(const Netlist& netlist);

}  // namespace aiestall
