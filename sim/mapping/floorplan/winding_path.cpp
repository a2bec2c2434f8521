#include "sim/mapping/floorplan/winding_path.h"

#include <algorithm>
#include <set>

namespace aiestall {

WindingPath::WindingPath(const Netlist& netlist, bool runs_along_rows) {
    const auto rows = static_cast<int>(netlist.device->rows);
    // Cascades that run east or south cannot follow it back.
    const bool turns =
        netlist.device->cascade_path == CascadePath::snake ||
        std::ranges::count(netlist.ties, Netlist::Tie::Kind::cascade, &Netlist::Tie::kind) == 0;
    const int length = runs_along_rows ? netlist.columns : rows;
    for (int line = 0; line < (runs_along_rows ? rows : netlist.columns); ++line) {
        for (int step = 0; step < length; ++step) {
            const int along = turns && line % 2 == 1 ? length - 1 - step : step;
            tiles_.push_back(runs_along_rows ? Tile{along, line} : Tile{line, rows - 1 - along});
        }
    }
}

bool WindingPath::seat(const Cluster& cluster, Seating& seating) const {
    std::vector<std::size_t> nodes = cluster.nodes;
    std::set<std::size_t> ends;
    bool has_cascade = false;
    for (const Netlist::Tie* tie : seating.ties_of(nodes.front())) {
        ends.insert({tie->from, tie->to});
        has_cascade = has_cascade || tie->kind == Netlist::Tie::Kind::cascade;
    }
    // A hub goes in the middle of its peers.
    if (!has_cascade && ends.size() > 2)
        std::rotate(nodes.begin(), nodes.begin() + 1, nodes.begin() + 1 + std::ssize(nodes) / 2);
    std::vector<Tile> free = tiles_;
    std::erase_if(free, [&](Tile tile) { return seating.occupant_of(tile).has_value(); });
    const std::size_t before = seating.count();
    for (std::size_t start = 0; start + nodes.size() <= free.size(); ++start) {
        std::size_t index = 0;
        while (index < nodes.size() && seating.seat(nodes[index], free[start + index])) ++index;
        if (index == nodes.size()) return true;
        seating.keep_first(before);
    }
    return false;
}

}  // namespace aiestall
