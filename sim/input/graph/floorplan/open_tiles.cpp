#include "sim/input/graph/floorplan/open_tiles.h"

#include <set>

#include "sim/input/graph/adf_language.h"
#include "sim/input/graph/floorplan/core_sharing.h"
#include "sim/input/graph/floorplan/graph_netlist.h"
#include "sim/input/graph/lowering/map_design.h"
#include "sim/mapping/constraints/constraint_check.h"
#include "sim/mapping/floorplan/floorplanner.h"
#include "sim/mapping/floorplan/shortage.h"

namespace aiestall {
namespace {

/// The less, the better.
enum class Flaw : std::uint8_t { none, breaks_a_constraint, cannot_be_routed, illegal };

Flaw flaw_of(const Design& design) {
    Diagnostics faults;
    Image image;
    faults.attempt([&] { image = map_as_far_as_legal(design, faults); });
    if (faults.error_count() > 0)
        return std::ranges::count(faults.all(), "route", &Diagnostic::rule) > 0
                   ? Flaw::cannot_be_routed
                   : Flaw::illegal;
    return std::ranges::count(faults.all(), "descriptors", &Diagnostic::rule) > 0 ||
                   std::ranges::count(check_constraints(image, adf_language()), Severity::error,
                                      &Diagnostic::severity) > 0
               ? Flaw::breaks_a_constraint
               : Flaw::none;
}

void take_tiles(Design& design, const GraphNetlist& graph, const Floorplan& plan) {
    for (std::size_t kernel = 0; kernel < design.kernels.size(); ++kernel)
        design.kernels[kernel].tile = plan[graph.node_of_kernel[kernel]];
    for (std::size_t shared = 0; shared < design.shared_buffers.size(); ++shared)
        design.shared_buffers[shared].tile = plan[graph.cores + shared];
}

Floorplan tiles_of(const Design& design, const GraphNetlist& graph) {
    Floorplan plan(graph.netlist.nodes.size());
    for (std::size_t kernel = 0; kernel < design.kernels.size(); ++kernel)
        plan[graph.node_of_kernel[kernel]] = design.kernels[kernel].tile;
    for (std::size_t shared = 0; shared < design.shared_buffers.size(); ++shared)
        plan[graph.cores + shared] = design.shared_buffers[shared].tile;
    return plan;
}

/// Whether some memory is placed in a tile that it names, whichever tile its kernel gets.
bool names_a_tile(const Placement& placement) {
    return std::ranges::any_of(
        placement.requests, [](const RequestedPlace& request) { return request.tile.has_value(); });
}

Edits tile_edits(const Design& design, const GraphNetlist& graph, const Floorplan& plan) {
    Edits edits;
    for (std::size_t index = 0; index < design.kernels.size(); ++index) {
        const KernelNode& kernel = design.kernels[index];
        const Tile tile = plan[graph.node_of_kernel[index]];
        if (kernel.is_open || tile != kernel.tile)
            edits.emplace_back(edit::MoveKernel{kernel.name, tile});
    }
    for (std::size_t index = 0; index < design.shared_buffers.size(); ++index) {
        const SharedNode& shared = design.shared_buffers[index];
        const Tile tile = plan[graph.cores + index];
        if (shared.is_open || tile != shared.tile)
            edits.emplace_back(edit::MoveSharedBuffer{shared.name, tile});
    }
    return edits;
}

/// What held only for the tiles that the design gave.
Edits openings(const Design& design, const GraphNetlist& graph, const FloorplanScope& scope) {
    Edits edits;
    for (const IoNode& io : design.ios) {
        if (io.column && !scope.keeps(io.name))
            edits.emplace_back(edit::Port{.name = io.name, .opens_column = true});
    }
    for (const Placement& placement : design.placements) {
        if (!graph.netlist.nodes[graph.node_of(placement.of)].tile)
            edits.emplace_back(edit::Place{design.name(placement.of)});
    }
    for (const Net& net : design.nets) {
        for (const std::string& name : design.fifo_names(net)) {
            if (net.fifo_place && !scope.keeps(name)) edits.emplace_back(edit::Place{name});
        }
    }
    return edits;
}

/// An io that has no column would follow the kernels, so one that is kept gets its present column.
Edits pin_kept_ios(Design& design, const FloorplanScope& scope) {
    Edits edits;
    std::optional<Image> image;
    for (std::size_t index = 0; index < design.ios.size(); ++index) {
        IoNode& io = design.ios[index];
        if (io.column || !io.transfers.empty() || !scope.keeps(io.name)) continue;
        if (Diagnostics unheard; !image) image = map_as_far_as_legal(design, unheard);
        if (index < image->io_ports.size())
            io.column = image->io_ports[{static_cast<std::uint32_t>(index)}].column;
        if (io.column) edits.emplace_back(edit::Port{.name = io.name, .column = io.column});
    }
    return edits;
}

/// Gives `design` the best tiles that it finds, and returns what is still wrong with them.
Flaw choose_tiles(Design& design) {
    // A route that fails takes far longer than any other answer.
    constexpr int kMostRoutingFailures = 3;
    std::vector<GraphNetlist> graphs{netlist_of(design, {})};
    refuse_shortage(graphs.front().netlist);
    // Advice names the tiles of the floorplan that it saw, so that one is tried first.
    if (std::ranges::any_of(design.placements, names_a_tile)) {
        std::vector<Placement> all = design.placements;
        std::erase_if(design.placements, names_a_tile);
        graphs.insert(graphs.begin(), netlist_of(design, {}));
        design.placements = std::move(all);
    }
    std::optional<std::pair<Flaw, Floorplan>> best;
    std::set<Floorplan> tried;
    Diagnostics failures;
    int routing_failures = 0;
    for (const FloorplanStyle& style : styles_for(graphs.front().netlist)) {
        for (const GraphNetlist& graph : graphs) {
            Floorplan plan;
            if (routing_failures == kMostRoutingFailures ||
                !failures.attempt([&] { plan = plan_floor(graph.netlist, style); }) ||
                !tried.insert(plan).second)
                continue;
            take_tiles(design, graph, plan);
            const Flaw flaw = flaw_of(design);
            if (flaw == Flaw::none) return flaw;
            routing_failures += flaw == Flaw::cannot_be_routed ? 1 : 0;
            if ((style.counts_room || flaw != Flaw::illegal) && (!best || flaw < best->first))
                best = {flaw, std::move(plan)};
        }
    }
    if (!best) throw InputError({failures.all().front()});
    take_tiles(design, graphs.front(), best->second);
    return best->first;
}

}  // namespace

void fill_open_tiles(Design& design) {
    if (std::ranges::none_of(design.kernels, &KernelNode::is_open) &&
        std::ranges::none_of(design.shared_buffers, &SharedNode::is_open))
        return;
    Design apart = design;
    apart.prefers_shared_cores = false;
    if (kernels_by_core(apart) == kernels_by_core(design))
        return static_cast<void>(choose_tiles(design));
    // A `runtime` lets kernels share a core, and does not make them.
    Flaw shared = Flaw::illegal;
    Diagnostics().attempt([&] { shared = choose_tiles(design); });
    if (shared == Flaw::none) return;
    if (shared == Flaw::illegal) {
        std::ignore = choose_tiles(design = std::move(apart));
    } else if (Flaw alone = Flaw::illegal;
               Diagnostics().attempt([&] { alone = choose_tiles(apart); }) && alone < shared) {
        design = std::move(apart);
    }
}

std::vector<Edits> floorplans_for(const Design& given, const FloorplanScope& scope) {
    Design design = given;
    const Edits pins = pin_kept_ios(design, scope);
    const GraphNetlist graph = netlist_of(design, scope);
    const Floorplan present = tiles_of(design, graph);
    std::vector<Edits> all{tile_edits(design, graph, present)};
    std::set<std::vector<Tile>> seen;
    const auto is_new = [&](const GraphNetlist& of, const Floorplan& plan) {
        std::vector<Tile> tiles(plan.begin() + static_cast<std::ptrdiff_t>(of.cores), plan.end());
        for (const std::size_t node : of.node_of_kernel) tiles.push_back(plan[node]);
        return seen.insert(tiles).second;
    };
    is_new(graph, present);
    const auto add_styles = [&](const GraphNetlist& of) {
        if (std::ranges::all_of(of.netlist.nodes,
                                [](const Netlist::Node& node) { return node.tile.has_value(); }))
            return;
        for (const FloorplanStyle& style : styles_for(of.netlist)) {
            Floorplan plan;
            if (!Diagnostics().attempt([&] { plan = plan_floor(of.netlist, style); }) ||
                !is_new(of, plan))
                continue;
            Edits& edits = all.emplace_back(tile_edits(design, of, plan));
            edits.insert(edits.end(), pins.begin(), pins.end());
            if (scope.moves_given_tiles)
                std::ranges::move(openings(design, of, scope), std::back_inserter(edits));
        }
    };
    // Kernels that need not share a core are faster apart, so those floorplans come first.
    design.prefers_shared_cores = false;
    if (const GraphNetlist apart = netlist_of(design, scope); apart.cores > graph.cores)
        add_styles(apart);
    add_styles(graph);
    return all;
}

}  // namespace aiestall
