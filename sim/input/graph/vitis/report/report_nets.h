#pragma once

#include <set>

#include "sim/input/graph/vitis/report/build_extras.h"
#include "sim/input/graph/vitis/report/connections.h"

namespace aiestall {

/// Adds the design's `nets` and `io`, and warns of each block that they leave out. Returns the
/// output ports that share their reader's buffers, which are placed under its name.
std::set<const ReportIndex::Port*> add_nets_and_io(
    const ReportIndex& index, const std::vector<ReportedConnection>& connections,
    const BuildExtras& extras, Node& design, Diagnostics& diagnostics);

}  // namespace aiestall
