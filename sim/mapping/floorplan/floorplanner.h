#pragma once

#include "sim/mapping/floorplan/netlist.h"

namespace aiestall {

/// One way to lay a design out. No single one suits every design, and each takes milliseconds.
struct FloorplanStyle {
    enum class Density : std::uint8_t {
        roomy,  ///< Near to what they are connected to, with free memory around each cluster.
        near,
        packed_by_rows,
        packed_by_columns,
        wound_along_rows,  ///< One cluster after another on a WindingPath.
        wound_along_columns,
    };

    Density density = Density::near;
    bool shares_memory = true;  ///< Otherwise cores keep apart, and DMA carries their buffers.
    bool counts_room = true;
};

/// The most promising first.
[[nodiscard]] std::vector<FloorplanStyle> styles_for(const Netlist& netlist);

/// A floorplan that obeys the netlist's ties and constraints; the same one every time. Whether it
/// can be allocated and routed is not known yet. Throws, naming a node, if it finds none.
[[nodiscard]] Floorplan plan_floor(const Netlist& netlist, const FloorplanStyle& style);

}  // namespace aiestall
