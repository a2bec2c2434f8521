#pragma once

#include "sim/mapping/floorplan/clusters.h"

namespace aiestall {

/// Every core's tile, once, on a way that winds through the array. It suits a design that fills the
/// array, since clusters that follow one another along it leave no holes.
class WindingPath {
public:
    WindingPath(const Netlist& netlist, bool runs_along_rows);

    /// Seats the cluster on the first stretch of free tiles that takes it.
    [[nodiscard]] bool seat(const Cluster& cluster, Seating& seating) const;

private:
    std::vector<Tile> tiles_;
};

}  // namespace aiestall
