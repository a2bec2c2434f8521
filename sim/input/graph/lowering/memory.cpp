#include <fmt/format.h>

#include <algorithm>

#include "sim/input/graph/lowering/lowering.h"
#include "sim/support/wording.h"

namespace aiestall {
namespace {

constexpr unsigned kPingPong = 2;

template <class T>
bool agree(const std::optional<T>& one, const std::optional<T>& other) {
    return !one || !other || one == other;
}

const RequestedPlace& request_for(const Placement& placement, std::size_t half) {
    return placement.requests[std::min(half, placement.requests.size() - 1)];
}

std::string half_suffix(std::size_t half, std::size_t halves) {
    if (halves == 1) return "";
    if (halves > kPingPong) return fmt::format(".{}", half);
    return half == 0 ? ".ping" : ".pong";
}

class MemoryLowering {
public:
    explicit MemoryLowering(Lowering& lowering)
        : lowering_(lowering),
          design_(lowering.design),
          image_(lowering.image),
          given_(design_.placements) {
        for (Placement& placement : given_) {
            for (RequestedPlace& request : placement.requests) {
                if (!request.tile) request.tile = design_.tile_of(placement.of);
            }
            placements_[placement.of] = &placement;
        }
        for (const Net& net : design_.nets) {
            nets_[net.from] = nets_[net.to] = &net;
            ++receivers_[net.from];
        }
        for (const Net& net : design_.nets) keep_sharing(net);
    }

    void lower() {
        for (const KernelId id : image_.kernels.ids()) {
            const std::size_t ports = design_.kernels[id.index].function->ports.size();
            for (std::size_t port = 0; port < ports; ++port)
                lower_port(Lowering::port_of(id, port));
            const Kernel& kernel = image_.kernels[id];
            if (image_.cores[kernel.core].kernels.front() == id) lower_system(kernel.core);
        }
        for (std::size_t node = 0; node < design_.shared_buffers.size(); ++node)
            lower_memory_tile_buffer(node);
    }

private:
    /// A buffer that a build shares moves as a whole, under whichever name an overlay places it.
    void keep_sharing(const Net& net) {
        const Placement* from = placement_of(net.from);
        const Placement* to = placement_of(net.to);
        if (from == nullptr || to == nullptr || net.origin.empty() || net.dma ||
            receivers_.at(net.from) > 1 || from->where.file == to->where.file)
            return;
        if (design_.port(net.from) != nullptr && design_.port(net.to) != nullptr)
            placements_.erase(std::min(from, to)->of);
    }

    [[nodiscard]] Tile tile_of(Terminal terminal) const {
        return design_.kernels[terminal.node].tile;
    }

    [[nodiscard]] const Placement* placement_of(Terminal terminal) const {
        const auto found = placements_.find(terminal);
        return found == placements_.end() ? nullptr : found->second;
    }

    /// The memories that all of `ends` reach: their own first.
    [[nodiscard]] std::vector<Tile> common_memories(const std::vector<Terminal>& ends) const {
        std::vector<Tile> common = design_.device.reach_of(tile_of(ends.back()));
        for (const Terminal end : ends) {
            const std::vector<Tile> reach = design_.device.reach_of(tile_of(end));
            std::erase_if(common, [&](Tile tile) { return std::ranges::count(reach, tile) == 0; });
        }
        std::stable_partition(common.begin(), common.end(), [&](Tile tile) {
            return std::ranges::any_of(ends, [&](Terminal end) { return tile_of(end) == tile; });
        });
        return common;
    }

    [[nodiscard]] bool are_apart(const Placement* one, const Placement* other) const {
        if (one == nullptr || other == nullptr) return false;
        const auto bank = [&](const RequestedPlace& requested) {
            return requested.address
                       ? design_.device.compute_tile.memory.logical(*requested.address)
                       : requested.bank;
        };
        for (std::size_t half = 0; half < std::max(one->requests.size(), other->requests.size());
             ++half) {
            const RequestedPlace& first = request_for(*one, half);
            const RequestedPlace& second = request_for(*other, half);
            if (first.tile != second.tile || !agree(first.address, second.address) ||
                !agree(bank(first), bank(second))) {
                return true;
            }
        }
        return false;
    }

    [[nodiscard]] bool is_shared(const Net& net) const {
        const Port* from = design_.port(net.from);
        const Port* to = design_.port(net.to);
        if (from == nullptr || to == nullptr) return false;
        if (from->kind == Port::Kind::rtp) return true;
        if (!from->has_memory() || !to->has_memory() || receivers_.at(net.from) > 1) return false;
        return !net.dma && from->bytes == to->bytes &&
               !common_memories({net.from, net.to}).empty() &&
               !are_apart(placement_of(net.from), placement_of(net.to));
    }

    void lower_port(Terminal terminal) {
        const Port& port = *design_.port(terminal);
        if (port.kind == Port::Kind::variable || !port.has_memory() ||
            lowering_.memories.contains(terminal))
            return;
        const auto found = nets_.find(terminal);
        const Net* net = found == nets_.end() ? nullptr : found->second;
        if (net != nullptr && is_shared(*net)) return lower_shared(*net);

        const bool has_dma = port.kind == Port::Kind::buffer;
        const unsigned halves = port.kind == Port::Kind::table ? 1 : port.depth.value_or(kPingPong);
        const BufferSetId id = add_set({terminal}, port, halves);
        BufferSet& set = image_.sets[id];
        set.locked = port.kind != Port::Kind::table;
        if (has_dma) {
            (port.is_output ? set.read_channels : set.write_channels) = 1;
            set.descriptors = halves;
        }
        lowering_.memories[terminal] = {id, add_regions(id, terminal, halves, 0), has_dma};
    }

    void lower_shared(const Net& net) {
        const Port& from = *design_.port(net.from);
        const Port& to = *design_.port(net.to);
        const bool one_core = tile_of(net.from) == tile_of(net.to);
        check_sharing(net, from, to);
        unsigned halves = std::max(from.depth, to.depth).value_or(kPingPong);
        if (one_core && to.kind == Port::Kind::buffer) halves = 1;
        const BufferSetId id = add_set({net.from, net.to}, to, halves);
        image_.sets[id].locked = !one_core || to.kind == Port::Kind::rtp;
        lowering_.memories[net.from] = {id, add_regions(id, net.from, halves, to.margin)};
        lowering_.memories[net.to] = {id, add_regions(id, net.to, halves, 0)};
    }

    void check_sharing(const Net& net, const Port& from, const Port& to) {
        Diagnostics& diagnostics = lowering_.diagnostics;
        const Bytes alignment = design_.device.vector_alignment;
        if (to.margin % alignment != 0) {
            diagnostics.add(
                {.where = net.where,
                 .problem =
                     fmt::format("'{}' would write misaligned, after the {}-byte margin of '{}'",
                                 design_.name(net.from), to.margin, design_.name(net.to)),
                 .hint = fmt::format("make the margin a multiple of {}, or give the net dma: true",
                                     alignment),
                 .rule = "misaligned"});
        }
        if (!agree(from.depth, to.depth)) {
            diagnostics.warn(
                net.where, "depth",
                fmt::format(
                    "the ends of net '{}' share their buffers, but ask for depths {} and {}",
                    net.name, *from.depth, *to.depth),
                "the larger is used; with dma: true each end has its own");
        }
        if (common_memories({net.from, net.to}).empty()) {
            diagnostics.add(
                {.where = net.where,
                 .problem = fmt::format(
                     "the RTP of net '{}' is out of reach: tiles {} and {} share no memory",
                     net.name, tile_text(tile_of(net.from)), tile_text(tile_of(net.to))),
                 .hint = "put the two kernels side by side",
                 .rule = "unreachable"});
        }
    }

    void lower_memory_tile_buffer(std::size_t node) {
        const SharedNode& shared = design_.shared_buffers[node];
        const Terminal whole{Terminal::Kind::shared, node,
                             static_cast<PortIndex>(shared.ports.size())};
        const LabelId label = lowering_.add_label(shared.name, shared.where);
        const BufferSetId id =
            image_.sets.add({.kind = BufferSet::Kind::shared,
                             .names = {{label, shared.name, placement_of(whole) != nullptr}},
                             .homes = {shared.tile}});
        for (unsigned half = 0; half < shared.depth; ++half)
            add_buffer(id, half_suffix(half, shared.depth), shared.bytes);
        for (const BufferId buffer : image_.sets[id].buffers)
            image_.buffers[buffer].requested = {.tile = shared.tile, .where = shared.where};
        grant_requests(id, {whole});
        for (Terminal port = {whole.kind, node}; port != whole; ++port.port) {
            const SharedPort& declared = shared.ports[port.port];
            lowering_.labels[port] =
                image_.labels.add({design_.name(port), declared.where, shared.name, declared.name});
            lowering_.memories[port] = {id, add_regions(id, port, shared.depth, 0), true};
        }
    }

    void lower_system(CoreId core) {
        std::vector<Terminal> names;
        for (const KernelId kernel : image_.cores[core].kernels) {
            names.push_back(
                Lowering::port_of(kernel, design_.kernels[kernel.index].function->stack_port()));
        }
        const BufferSetId id = open_set(BufferSet::Kind::system, names);
        add_buffer(id, "", system_bytes(lowering_, core));
        grant_requests(id, names);
        lower_system_memory(lowering_, core, id);
    }

    BufferSetId add_set(const std::vector<Terminal>& ends, const Port& port, unsigned halves) {
        using Kind = BufferSet::Kind;
        const BufferSetId id = open_set(port.kind == Port::Kind::rtp     ? Kind::rtp
                                        : port.kind == Port::Kind::table ? Kind::table
                                                                         : Kind::buffer,
                                        ends);
        for (unsigned half = 0; half < halves; ++half)
            add_buffer(id, half_suffix(half, halves), port.half_bytes());
        if (port.kind == Port::Kind::rtp) add_buffer(id, ".selector", kWordBytes);
        const auto& given = design_.kernels[ends.back().node].buffer_names;
        if (const auto names = given.find(port.name); names != given.end()) {
            const std::vector<BufferId>& buffers = image_.sets[id].buffers;
            for (std::size_t half = 0; half < std::min(names->second.size(), buffers.size());
                 ++half)
                image_.labels[image_.buffers[buffers[half]].label].name = names->second[half];
        }
        grant_requests(id, ends);
        return id;
    }

    BufferSetId open_set(BufferSet::Kind kind, const std::vector<Terminal>& ends) {
        BufferSet set{.kind = kind, .homes = common_memories(ends)};
        for (const Terminal end : ends) {
            set.names.push_back(
                {lowering_.labels.at(end), design_.adf_name(end), placement_of(end) != nullptr});
            set.users.push_back(Lowering::kernel_of(end));
        }
        return image_.sets.add(std::move(set));
    }

    void add_buffer(BufferSetId id, const std::string& suffix, Bytes bytes) {
        const Label owner = image_.labels[image_.sets[id].names.front().label];
        const LabelId label = lowering_.add_label(owner.name + suffix, owner.where);
        image_.sets[id].buffers.push_back(image_.buffers.add({label, id, bytes}));
    }

    std::vector<RegionId> add_regions(BufferSetId id, Terminal port, unsigned halves,
                                      Bytes offset) {
        std::vector<RegionId> regions;
        for (unsigned half = 0; half < halves; ++half) {
            const BufferId buffer = image_.sets[id].buffers[half];
            regions.push_back(
                image_.regions.add({Region::Kind::data, lowering_.labels.at(port), buffer, offset,
                                    image_.buffers[buffer].bytes - offset}));
        }
        return regions;
    }

    void grant_requests(BufferSetId id, const std::vector<Terminal>& ends) {
        const Placement* first = nullptr;
        for (const Terminal end : ends) {
            const Placement* placement = placement_of(end);
            if (placement == nullptr) continue;
            if (are_apart(first, placement)) {
                lowering_.diagnostics.error(
                    placement->where,
                    fmt::format("'{}' and '{}' are one memory, but are placed apart",
                                design_.name(first->of), design_.name(end)),
                    "place it under one of its names only");
            } else if (fits(*placement, image_.sets[id])) {
                merge_requests(*placement, image_.sets[id]);
                first = placement;
            }
        }
    }

    bool fits(const Placement& placement, const BufferSet& set) {
        const std::string name = design_.name(placement.of);
        const std::size_t given = placement.requests.size();
        const std::size_t wanted = set.buffers.size();
        if (given == 1 && wanted > 1 && placement.requests[0].address) {
            lowering_.diagnostics.add(
                {.where = placement.where,
                 .problem = fmt::format("the {} buffers of '{}' would overlap at one address",
                                        wanted, name),
                 .hint = "give a list, as in [{address: 0x0}, {address: 0x2000}]",
                 .rule = "overlap"});
            return false;
        }
        if (given == 1 || given == wanted ||
            (set.kind == BufferSet::Kind::rtp && given == kPingPong))
            return true;
        const bool on_one_core =
            set.kind == BufferSet::Kind::buffer && set.users.size() > 1 &&
            image_.tile_of(set.users.front()) == image_.tile_of(set.users.back());
        lowering_.diagnostics.error(
            placement.where,
            fmt::format("'{}' has {}, but {}", name, counted(wanted, "buffer"),
                        counted(given, "location")),
            on_one_core ? "give one location; between the kernels of one tile a buffer is single"
                        : "give one location for all, or one for each");
        return false;
    }

    void merge_requests(const Placement& placement, const BufferSet& set) {
        for (std::size_t half = 0; half < set.buffers.size(); ++half) {
            RequestedPlace given = request_for(placement, half);
            // An RTP's selector follows its pong.
            if (half >= placement.requests.size() && given.address) given.address.reset();
            RequestedPlace& requested = image_.buffers[set.buffers[half]].requested;
            if (!given.bank) given.bank = requested.bank;
            if (!given.address) given.address = requested.address;
            requested = given;
        }
    }

    Lowering& lowering_;
    const Design& design_;
    Image& image_;
    std::vector<Placement> given_;  // Each request with its tile.
    std::map<Terminal, const Placement*> placements_;
    std::map<Terminal, const Net*> nets_;
    std::map<Terminal, unsigned> receivers_;
};

}  // namespace

void lower_memory(Lowering& lowering) { MemoryLowering(lowering).lower(); }

}  // namespace aiestall
