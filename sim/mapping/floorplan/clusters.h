#pragma once

#include "sim/mapping/floorplan/seating.h"

namespace aiestall {

/// Open cores that ties or stamps hold together.
struct Cluster {
    std::vector<std::size_t>
        nodes;             ///< Each is tied to one before it; a cascade comes in one piece.
    std::size_t kind = 0;  ///< Two of a kind can trade their tiles, node for node.
};

/// Those that are the hardest to place come first.
[[nodiscard]] std::vector<Cluster> clusters_of(const Netlist& netlist, const Seating& seating);

/// Lets clusters of a kind trade their tiles while that shortens the nets.
void untangle(const Netlist& netlist, const std::vector<Cluster>& clusters, Floorplan& plan);

}  // namespace aiestall
