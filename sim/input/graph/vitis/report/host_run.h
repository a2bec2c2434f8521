#pragma once

#include <set>

#include "sim/input/graph/vitis/report/build_extras.h"
#include "sim/input/graph/vitis/report/connections.h"

// What only the host program decides, as far as a build's profiles and data files show it.
namespace aiestall {

/// The kernels of the graphs that aiesimulator's host did not run.
[[nodiscard]] std::set<const ReportIndex::Block*> idle_kernels(const ReportIndex& index,
                                                               const BuildExtras& extras);

/// From the profiles, or else from how many whole iterations the input files hold.
[[nodiscard]] std::optional<std::int64_t> iterations_of(
    const ReportIndex& index, const std::vector<ReportedConnection>& connections,
    const BuildExtras& extras, Diagnostics& diagnostics);

/// The ids in the headers of a PLIO's text file, until they repeat. None if it is not found.
[[nodiscard]] std::vector<std::int64_t> packet_order_of(const ReportIndex::Block& plio,
                                                        const BuildExtras& extras);

}  // namespace aiestall
