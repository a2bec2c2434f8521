#pragma once

#include "sim/input/graph/vitis/report/connections.h"
#include "sim/support/diagnostics.h"

namespace aiestall {

/// The entry under `shared_buffers` for a block that `is_shared_buffer`. No report has its tiling,
/// so each port moves, in order, what the kernel at its far end moves in an iteration.
[[nodiscard]] Node memory_tile_entry(const ReportIndex::Block& block, const ReportIndex& index,
                                     const std::vector<ReportedConnection>& connections,
                                     Diagnostics& diagnostics);

}  // namespace aiestall
