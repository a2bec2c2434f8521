#pragma once

#include "models/base/image.h"
#include "sim/mapping/routing/path_finder.h"

namespace aiestall {

/// Adds the links and junctions of a routed flow, and connects its ends to them. `detours` has, for
/// each sink, the further switches that it crosses to reach its FIFOs.
void build_links(Image& image, FlowId flow, const Route& route,
                 const std::vector<unsigned>& detours);

/// For a cascade, or a flow that lacks an end.
void build_plain_link(Image& image, FlowId id);

// The pieces of a route.

void add_switch_ports(Image& image, LinkId link, unsigned ports);
/// Connects `end` to `link` at the switch `at`, with the buffering that is the end's own.
void attach_end(Image& image, LinkId link, const Endpoint& end, SwitchGrid::Switch at);
/// The same, with the port by which the switch feeds it.
void attach_sink(Image& image, LinkId link, const Endpoint& end, SwitchGrid::Switch at);
void note_steps(Image& image, FlowId flow, const Route& route);

}  // namespace aiestall
