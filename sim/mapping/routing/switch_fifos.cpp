#include "sim/mapping/routing/switch_fifos.h"

#include <algorithm>
#include <map>

namespace aiestall {
namespace {

using Switch = SwitchGrid::Switch;

/// From the sink back to the source, or to the junction where its branch begins.
std::vector<Switch> own_switches(const Route& route, std::size_t sink) {
    std::vector<unsigned> ways_out(route.crossings.size());
    for (std::size_t index = 1; index < route.crossings.size(); ++index)
        ++ways_out[route.crossings[index].parent];
    for (const std::size_t exit : route.sinks) ++ways_out[exit];
    std::vector<Switch> switches;
    for (std::size_t index = route.sinks[sink];; index = route.crossings[index].parent) {
        switches.push_back(route.crossings[index].at);
        if (index == 0 || ways_out[index] > 1) return switches;
    }
}

}  // namespace

SwitchFifos::SwitchFifos(const SwitchGrid& grid, const PathFinder& finder) : grid_(grid) {
    for (Switch at = 0; at < grid.switches(); ++at) free_fifos_.push_back(grid.fifos(at));
    for (SwitchGrid::Wire wire = 0; wire < grid.switches() * SwitchGrid::kWays; ++wire)
        free_links_.push_back(grid.capacity(wire) - finder.load(wire));
}

std::optional<unsigned> SwitchFifos::take(const Route& route, std::size_t sink) {
    std::vector<Switch> queue = own_switches(route, sink);
    std::map<Switch, std::vector<SwitchGrid::Wire>> round_trips;
    for (const Switch at : queue) round_trips[at];
    for (std::size_t next = 0; next < queue.size(); ++next) {
        const Switch at = queue[next];
        const std::vector<SwitchGrid::Wire>& wires = round_trips[at];
        if (free_fifos_[at] > 0) {
            --free_fifos_[at];
            for (const SwitchGrid::Wire wire : wires) --free_links_[wire];
            return wires.size() / 2;
        }
        for (const SwitchGrid::Way way : SwitchGrid::kDirections) {
            const SwitchGrid::Wire out = SwitchGrid::wire(at, way);
            if (free_links_[out] == 0) continue;
            const Switch further = grid_.neighbour(at, way);
            const SwitchGrid::Wire back = SwitchGrid::wire(further, SwitchGrid::opposite(way));
            if (free_links_[back] == 0 || round_trips.contains(further)) continue;
            std::vector<SwitchGrid::Wire>& trip = round_trips[further] = wires;
            trip.insert(trip.end(), {out, back});
            queue.push_back(further);
        }
    }
    return {};
}

}  // namespace aiestall
