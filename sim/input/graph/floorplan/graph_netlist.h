#pragma once

#include "sim/input/graph/design.h"
#include "sim/mapping/floorplan/netlist.h"

namespace aiestall {

/// It refers to its Design. The nodes are the cores, and then the shared buffers.
struct GraphNetlist {
    Netlist netlist;
    std::vector<std::size_t> node_of_kernel;

    /// For a kernel or a shared buffer.
    [[nodiscard]] std::size_t node_of(Terminal terminal) const {
        return terminal.kind == Terminal::Kind::shared ? cores + terminal.node
                                                       : node_of_kernel[terminal.node];
    }

    std::size_t cores = 0;
};

[[nodiscard]] GraphNetlist netlist_of(const Design& design, const FloorplanScope& scope);

}  // namespace aiestall
