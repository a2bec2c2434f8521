#pragma once

#include <optional>

#include "sim/input/graph/vitis/report/report_index.h"

namespace aiestall {

/// A net of the report, or a way through its `pktsplit` and `pktmerge` blocks.
struct ReportedConnection {
    const Node* row = nullptr;  ///< The net that names it: the one at a kernel.
    const ReportIndex::Port* from = nullptr;
    const ReportIndex::Port* to = nullptr;
    std::optional<std::int64_t> packet;
};

/// Packets whose ids only a kernel's code or data know keep their nets, which end at those blocks.
[[nodiscard]] std::vector<ReportedConnection> connections_of(const Node& report,
                                                             const ReportIndex& index);

}  // namespace aiestall
