#pragma once

#include "sim/input/graph/vitis/report/build_extras.h"
#include "sim/input/graph/vitis/report/connections.h"

namespace aiestall {

/// A kernel's `linked` key: its core's listing and profile, and the report's addresses and locks as
/// that core sees them. `system` is the report's entry for the core's system memory.
[[nodiscard]] Node linked_entry(const ReportIndex::Block& kernel, const Node& system,
                                const ReportIndex& index,
                                const std::vector<ReportedConnection>& connections,
                                const BuildExtras& extras);

}  // namespace aiestall
