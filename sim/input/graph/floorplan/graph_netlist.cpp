#include "sim/input/graph/floorplan/graph_netlist.h"

#include <set>

#include "sim/input/graph/floorplan/core_sharing.h"

namespace aiestall {
namespace {

class NetlistWriter {
public:
    NetlistWriter(const Design& design, const FloorplanScope& scope)
        : design_(design), scope_(scope), netlist_(result_.netlist) {
        netlist_.device = &design.device;
        netlist_.columns = static_cast<int>(design.device.columns);
        for (const Net& net : design.nets) {
            net_at_[net.from] = net_at_[net.to] = &net;
            branches_[net.from].push_back(&net);
        }
        for (const Placement& placement : design.placements) placements_[placement.of] = &placement;
    }

    GraphNetlist write() {
        const std::vector<std::vector<std::size_t>> cores = kernels_by_core(design_);
        result_.cores = cores.size();
        result_.node_of_kernel.resize(design_.kernels.size());
        for (const std::vector<std::size_t>& kernels : cores) add_core(kernels);
        for (const SharedNode& shared : design_.shared_buffers)
            netlist_.nodes.push_back({shared.name, shared.where, Tile::Kind::memory,
                                      stays(shared.name, shared.is_open, shared.tile)
                                          ? std::optional(shared.tile)
                                          : std::nullopt});
        for (const ConstraintNode& constraint : design_.constraints) add_constraint(constraint);
        for (const std::vector<std::size_t>& kernels : cores) add_memories(kernels);
        for (std::size_t index = 0; index < design_.shared_buffers.size(); ++index)
            add_shared_memory(index);
        for (const auto& entry : branches_) add_net(entry.second);
        for (Netlist::Node& node : netlist_.nodes)
            std::ranges::stable_sort(node.needs, std::greater{}, &Need::all_bytes);
        return std::move(result_);
    }

private:
    using Need = Netlist::Need;
    using TieKind = Netlist::Tie::Kind;

    [[nodiscard]] bool stays(const std::string& name, bool is_open, Tile tile) const {
        return tile.column != kOpenColumn &&
               (scope_.keeps(name) || (!is_open && !scope_.moves_given_tiles));
    }

    void add_core(const std::vector<std::size_t>& kernels) {
        Netlist::Node node{design_.kernels[kernels.front()].name,
                           design_.kernels[kernels.front()].where};
        for (const std::size_t kernel : kernels) {
            const KernelNode& own = design_.kernels[kernel];
            result_.node_of_kernel[kernel] = netlist_.nodes.size();
            if (stays(own.name, own.is_open, own.tile)) node.tile = own.tile;
            for (PortIndex port = 0; port <= own.function->stack_port() && !scope_.keep.empty();
                 ++port) {
                if (stays(design_.name({Terminal::Kind::kernel, kernel, port}), true, own.tile))
                    node.tile = own.tile;
            }
        }
        netlist_.nodes.push_back(std::move(node));
    }

    void add_constraint(const ConstraintNode& constraint) {
        const Rule& rule = constraint.rule;
        const bool is_about_areas =
            rule.kind == Rule::Kind::inside || rule.kind == Rule::Kind::outside;
        std::vector<std::size_t> members;
        for (const Subject& subject : constraint.subjects) {
            if (subject.kind != Subject::Kind::kernel && subject.kind != Subject::Kind::memory)
                continue;
            const std::size_t node = result_.node_of(subject.terminal);
            const bool is_node = subject.kind == Subject::Kind::kernel ||
                                 subject.terminal.kind == Terminal::Kind::shared;
            if (subject.kind == Subject::Kind::kernel) members.push_back(node);
            if (rule.kind == Rule::Kind::together && !is_node &&
                constraint.subjects.front().kind == Subject::Kind::memory &&
                constraint.subjects.front().terminal.kind == Terminal::Kind::kernel)
                add_tie(TieKind::must_share, result_.node_of(constraint.subjects.front().terminal),
                        node);
            if (rule.kind == Rule::Kind::at && rule.locations.front().tile)
                wanted_tiles_[subject.terminal] = *rule.locations.front().tile;
            if (is_about_areas && constraint.hosts.empty())
                (is_node ? netlist_.nodes[node].areas : areas_[subject.terminal]).push_back(&rule);
            if (rule.kind == Rule::Kind::inside && !is_node && rule.areas.size() == 1 &&
                constraint.hosts.size() == 1)
                add_tie(TieKind::reaches, node, result_.node_of_kernel[constraint.hosts.front()]);
        }
        if (rule.kind == Rule::Kind::stamped) netlist_.stamps.push_back(members);
        if (rule.kind != Rule::Kind::inside || !rule.exclusive || !constraint.hosts.empty()) return;
        for (std::size_t node = 0; node < result_.cores; ++node) {
            if (std::ranges::count(members, node) == 0)
                netlist_.nodes[node].areas_of_others.push_back(&rule);
        }
    }

    void add_tie(TieKind kind, std::size_t from, std::size_t to) {
        if (from != to) netlist_.ties.push_back({kind, from, to});
    }

    /// A search that moves given tiles drops the places in them.
    [[nodiscard]] const Placement* placement_of(Terminal terminal) const {
        const auto found = placements_.find(terminal);
        return found == placements_.end() ||
                       (scope_.moves_given_tiles && !netlist_.nodes[result_.node_of(terminal)].tile)
                   ? nullptr
                   : found->second;
    }

    /// Adds to `need` what the design asks of the memory that `terminal` names.
    [[nodiscard]] Need bound(Need need, Terminal terminal) const {
        if (const auto areas = areas_.find(terminal); areas != areas_.end())
            need.areas.insert(need.areas.end(), areas->second.begin(), areas->second.end());
        if (const auto wanted = wanted_tiles_.find(terminal); wanted != wanted_tiles_.end())
            need.tile = wanted->second;
        if (const Placement* placement = placement_of(terminal)) {
            need.tile = placement->requests.front().tile;
            if (!need.tile) need.in_tile_of = result_.node_of(terminal);
            // Only the first of halves that lie apart is looked after.
            if (placement->requests.back().tile != need.tile) need.halves = 1;
        }
        return need;
    }

    [[nodiscard]] Need own_need(Terminal terminal) const {
        const Port& port = *design_.port(terminal);
        Need need{design_.name(terminal), port.half_bytes(),
                  port.kind == Port::Kind::table ? 1 : port.depth.value_or(2)};
        if (port.kind == Port::Kind::buffer) {
            (port.is_output ? need.read_channels : need.write_channels) = 1;
            need.descriptors = need.halves;
        }
        return bound(std::move(need), terminal);
    }

    [[nodiscard]] bool can_share(const Net& net) const {
        const Port* from = design_.port(net.from);
        const Port* to = design_.port(net.to);
        if (from == nullptr || to == nullptr || !from->has_memory() || !to->has_memory())
            return false;
        const Placement* one = placement_of(net.from);
        const Placement* other = placement_of(net.to);
        const bool are_apart = one != nullptr && other != nullptr &&
                               (!one->requests.front().tile ||
                                one->requests.front().tile != other->requests.front().tile);
        return from->kind == Port::Kind::rtp ||
               (!net.dma && !are_apart && from->bytes == to->bytes &&
                branches_.at(net.from).size() == 1);
    }

    void add_memories(const std::vector<std::size_t>& kernels) {
        std::vector<Need>& needs = netlist_.nodes[result_.node_of_kernel[kernels.front()]].needs;
        Need system{design_.kernels[kernels.front()].name + ".system"};
        Bytes stack = 0;
        std::uint64_t heaps = 0;
        std::optional<Bytes> given;
        for (const std::size_t kernel : kernels) {
            const KernelNode& own = design_.kernels[kernel];
            stack = std::max(stack, own.stack);
            heaps += own.heap;
            given = std::max(given, own.system);
            system = bound(std::move(system),
                           {Terminal::Kind::kernel, kernel, own.function->stack_port()});
            for (PortIndex index = 0; index < own.function->stack_port(); ++index) {
                const Terminal terminal{Terminal::Kind::kernel, kernel, index};
                const Port& port = own.function->ports[index];
                if (port.has_memory() && port.kind != Port::Kind::variable &&
                    !(net_at_.contains(terminal) && can_share(*net_at_.at(terminal))))
                    needs.push_back(own_need(terminal));
            }
        }
        system.bytes = given.value_or(static_cast<Bytes>(
            std::min<std::uint64_t>(design_.device.sync_bytes + stack + heaps, INT32_MAX)));
        needs.push_back(std::move(system));
    }

    void add_shared_memory(std::size_t index) {
        const SharedNode& shared = design_.shared_buffers[index];
        Need need{shared.name, shared.bytes, shared.depth};
        for (const SharedPort& port : shared.ports) {
            ++(port.reads ? need.read_channels : need.write_channels);
            need.descriptors += shared.depth * static_cast<unsigned>(port.transfers.size());
        }
        netlist_.nodes[result_.cores + index].needs = {std::move(need)};
    }

    void add_sharing(const Net& net) {
        const Port& to = *design_.port(net.to);
        const Need plain{design_.name(net.from), to.half_bytes(),
                         std::max(design_.port(net.from)->depth, to.depth).value_or(2)};
        Netlist::Tie tie{to.kind == Port::Kind::rtp ? TieKind::must_share : TieKind::may_share,
                         result_.node_of(net.from),
                         result_.node_of(net.to),
                         bound(bound(plain, net.from), net.to),
                         own_need(net.from),
                         own_need(net.to)};
        if (tie.from != tie.to) return netlist_.ties.push_back(std::move(tie));
        tie.shared.halves = 1;
        netlist_.nodes[tie.from].needs.push_back(std::move(tie.shared));
    }

    void add_net(const std::vector<const Net*>& branches) {
        const Net& first = *branches.front();
        if (can_share(first)) return add_sharing(first);
        if (const Port* port = design_.port(first.from);
            port != nullptr && port->kind == Port::Kind::cascade)
            return add_tie(TieKind::cascade, result_.node_of(first.from),
                           result_.node_of(first.to));
        Netlist::Net net;
        const auto add_end = [&](Terminal end) {
            if (end.kind != Terminal::Kind::io) return net.nodes.push_back(result_.node_of(end));
            const IoNode& io = design_.ios[end.node];
            if (io.column && stays(io.name, false, {})) return net.columns.push_back(*io.column);
            if (io.kind == IoKind::plio) net.plio_channels += divide_up(io.bits, 64U);
            net.has_gmio = net.has_gmio || io.kind != IoKind::plio;
        };
        add_end(first.from);
        for (const Net* branch : branches) add_end(branch->to);
        if (!net.nodes.empty()) netlist_.nets.push_back(std::move(net));
    }

    const Design& design_;
    const FloorplanScope& scope_;
    GraphNetlist result_;
    Netlist& netlist_;
    std::map<Terminal, const Net*> net_at_;
    std::map<Terminal, std::vector<const Net*>> branches_;  // By their source.
    std::map<Terminal, const Placement*> placements_;
    std::map<Terminal, std::vector<const Rule*>> areas_;
    std::map<Terminal, Tile> wanted_tiles_;
};

}  // namespace

GraphNetlist netlist_of(const Design& design, const FloorplanScope& scope) {
    return NetlistWriter(design, scope).write();
}

}  // namespace aiestall
