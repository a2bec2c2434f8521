#include "sim/input/mlir/placer/core_floorplans.h"

#include <set>

#include "sim/mapping/floorplan/floorplanner.h"
#include "sim/support/diagnostics.h"

namespace aiestall::mlir {
namespace {

class CoreNetlist {
public:
    CoreNetlist(const Image& image, const FloorplanScope& scope)
        : netlist{.device = &image.device,
                  .columns = static_cast<int>(image.usable_columns()),
                  .shares_through_a_third_tile = false},
          image_(image) {
        for (const Core& core : image.cores) {
            const std::string& kernel = image.name(core.kernels.front());
            const bool is_open = scope.moves_given_tiles ||
                                 std::ranges::count(image.chosen.tiles, core.tile,
                                                    &std::pair<LabelId, Tile>::second) > 0;
            const bool is_kept =
                scope.keeps(kernel) || scope.keeps(kernel.substr(0, kernel.find('.')));
            nodes_[core.tile] = netlist.nodes.size();
            present.push_back(core.tile);
            netlist.nodes.push_back(
                {.name = kernel,
                 .tile = is_open && !is_kept ? std::nullopt : std::optional(core.tile)});
        }
        for (const BufferSet& set : image.sets) {
            for (const KernelId user : set.users)
                tie(Netlist::Tie::Kind::reaches, image.tile_of(user),
                    image.buffers[set.buffers.front()].tile);
        }
        for (const FlowId id : image.flows.ids()) add(id);
        for (const Constraint& constraint : image.constraints) {
            for (const KernelId kernel : constraint.kernels)
                netlist.nodes[node_at(image.tile_of(kernel))].areas.push_back(&constraint.rule);
        }
    }

    Netlist netlist;
    Floorplan present;

private:
    /// A tile with no core is a node that stays.
    std::size_t node_at(Tile tile) {
        const auto [known, is_new] = nodes_.try_emplace(tile, netlist.nodes.size());
        if (is_new) {
            netlist.nodes.push_back({.kind = tile.kind, .tile = tile});
            present.push_back(tile);
        }
        return known->second;
    }

    void tie(Netlist::Tie::Kind kind, Tile from, Tile to) {
        if (from != to && from.is_compute() && to.is_compute() &&
            tied_.emplace(kind, from, to).second)
            netlist.ties.push_back({kind, node_at(from), node_at(to)});
    }

    [[nodiscard]] Tile tile_at(const Endpoint& end) const {
        if (end.agent.io())
            return {image_.io_ports[end.agent.io()].column.value_or(0), 0, Tile::Kind::shim};
        return end.agent.core() ? image_.cores[end.agent.core()].tile
                                : image_.channels[end.agent.channel()].tile;
    }

    void add(FlowId id) {
        const Flow& flow = image_.flows[id];
        if (!flow.source.agent || flow.sinks.empty()) return;
        if (image_.is_cascade(id))
            return tie(Netlist::Tie::Kind::cascade, tile_at(flow.source),
                       tile_at(flow.sinks.front()));
        if (flow.sinks.size() == 1)
            tie(Netlist::Tie::Kind::may_share, tile_at(flow.source), tile_at(flow.sinks.front()));
        Netlist::Net net;
        const auto add_end = [&](const Endpoint& end) {
            const Tile tile = tile_at(end);
            tile.is_shim() ? net.columns.push_back(tile.column)
                           : net.nodes.push_back(node_at(tile));
        };
        add_end(flow.source);
        std::ranges::for_each(flow.sinks, add_end);
        if (!net.nodes.empty()) netlist.nets.push_back(std::move(net));
    }

    const Image& image_;
    std::map<Tile, std::size_t> nodes_;
    std::set<std::tuple<Netlist::Tie::Kind, Tile, Tile>> tied_;
};

}  // namespace

std::vector<Edits> other_floorplans(const Image& image, const FloorplanScope& scope) {
    std::vector<Edits> all;
    if (image.chosen.tiles.empty() && !scope.moves_given_tiles) return all;
    CoreNetlist cores(image, scope);
    std::set<Floorplan> seen{cores.present};
    // Whether a FIFO between neighbours shares memory or takes a DMA is up to their tiles.
    for (const bool keeps_sharing : {true, false}) {
        for (Netlist::Tie& tie : cores.netlist.ties) {
            if (!keeps_sharing && tie.kind == Netlist::Tie::Kind::reaches)
                tie.kind = Netlist::Tie::Kind::may_share;
        }
        for (const FloorplanStyle& style : styles_for(cores.netlist)) {
            Floorplan plan;
            if ((!keeps_sharing && style.shares_memory) ||
                !Diagnostics().attempt([&] { plan = plan_floor(cores.netlist, style); }) ||
                !seen.insert(plan).second)
                continue;
            Edits& edits = all.emplace_back();
            for (std::size_t node = 0; node < plan.size(); ++node) {
                if (plan[node] != cores.present[node])
                    edits.emplace_back(
                        edit::MoveKernel{cores.netlist.nodes[node].name, plan[node]});
            }
        }
    }
    return all;
}

}  // namespace aiestall::mlir
