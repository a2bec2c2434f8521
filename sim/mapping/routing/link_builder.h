#pragma once

#include "models/base/image.h"
#include "sim/mapping/routing/path_finder.h"

namespace aiestall {

/// Adds the links and forks of a routed flow, and connects its ends to them. `detours` has, for
/// each sink, the further switches that it crosses to reach its FIFOs.
void build_links(Image& image, FlowId flow, const Route& route,
                 const std::vector<unsigned>& detours);

void build_cascade_link(Image& image, FlowId flow);

}  // namespace aiestall
