#pragma once

#include <map>

#include "models/base/image.h"
#include "sim/mapping/routing/path_finder.h"

namespace aiestall {

/// The packet-switched flows of an Image, in the groups that share links: as in mlir-aie's router,
/// those that are joined by a common source or sink.
[[nodiscard]] std::vector<std::vector<FlowId>> packet_groups(const Image& image);

/// Adds the links of one routed group, with an arbiter wherever its flows meet or part, and before
/// each sink.
void build_packet_links(Image& image, const std::map<FlowId, Route>& routes);

}  // namespace aiestall
