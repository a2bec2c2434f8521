#pragma once

#include <map>

#include "models/base/units.h"
#include "sim/support/tree.h"

namespace aiestall {

/// Where a route leaves the switches. Routes are matched to nets by this, never by name.
struct RouteEnd {
    enum class Kind : std::uint8_t { core, dma, shim };
    Kind kind = Kind::core;
    Tile tile;
    std::int64_t channel = 0;

    auto operator<=>(const RouteEnd&) const = default;
};

struct FoundRoute {
    Node route;  ///< As a net's `route`.
    unsigned fifos = 0;
    RouteEnd start;
};
/// Where packets merge, a receiver has several.
using RoutesBySink = std::multimap<RouteEnd, FoundRoute>;

/// Reads `router_soln.json`: for each receiver, the way to it from its source.
[[nodiscard]] RoutesBySink read_router_solution(const std::filesystem::path& path);

}  // namespace aiestall
