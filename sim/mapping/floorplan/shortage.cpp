#include "sim/mapping/floorplan/shortage.h"

#include <fmt/format.h>

#include <map>

#include "sim/support/wording.h"

namespace aiestall {
namespace {

// A core reaches its own memory and three others.
constexpr std::uint64_t kMemoriesInReach = 4;

/// What some buffer sets take, or what some tiles have.
struct Resources {
    std::uint64_t bytes = 0;
    std::uint64_t write_channels = 0;
    std::uint64_t read_channels = 0;
    std::uint64_t descriptors = 0;

    static Resources of_tiles(const TileShape& shape, std::uint64_t tiles) {
        return {tiles * shape.memory.bytes, tiles * shape.dma_channels, tiles * shape.dma_channels,
                tiles * shape.dma_descriptors};
    }
    Resources& add(const Netlist::Need& need) {
        bytes += need.all_bytes();
        write_channels += need.write_channels;
        read_channels += need.read_channels;
        descriptors += need.descriptors;
        return *this;
    }
};

[[noreturn]] void refuse_floorplan(const Location& where, const std::string& problem,
                                   std::string hint) {
    throw InputError(where, "there is no floorplan: " + problem, std::move(hint));
}

/// `taker` and `giver` end in their verbs.
void hold_against(const Resources& needed, const Resources& there, const std::string& taker,
                  const std::string& giver, const Location& where) {
    const auto check = [&](std::uint64_t Resources::*resource, const char* noun, const char* hint) {
        if (needed.*resource > there.*resource)
            refuse_floorplan(where,
                             fmt::format("{} {} {}, and {} {}", taker, grouped(needed.*resource),
                                         noun, giver, grouped(there.*resource)),
                             hint);
    };
    check(&Resources::bytes, "bytes of memory", "shrink a buffer, or give it depth: 1");
    check(&Resources::write_channels, "S2MM DMA channels",
          "use fewer ports, or let packets share one");
    check(&Resources::read_channels, "MM2S DMA channels",
          "use fewer ports, or let packets share one");
    check(&Resources::descriptors, "DMA descriptors", "lower a 'depth', or use fewer ports");
}

void check_node(const Netlist::Node& node, const Device& device) {
    const TileShape& shape = device.shape_of({.kind = node.kind});
    const bool is_core = node.kind == Tile::Kind::compute;
    Resources all;
    for (Netlist::Need need : node.needs) {
        all.add(need);
        // With no DMA, the halves may lie in different tiles.
        if (!need.has_dma()) need.halves = 1;
        hold_against(Resources().add(need), Resources::of_tiles(shape, 1),
                     fmt::format("'{}' needs", need.name),
                     is_core ? "a tile has" : "a memory tile has", node.where);
    }
    if (is_core)
        hold_against(all, Resources::of_tiles(shape, kMemoriesInReach),
                     fmt::format("'{}' needs", node.name),
                     "the four tiles that a core reaches have", node.where);
}

void check_cascades(const Netlist& netlist) {
    const Device& device = *netlist.device;
    const std::size_t longest = device.cascade_path == CascadePath::snake
                                    ? std::size_t{device.rows} * netlist.columns
                                    : device.rows + netlist.columns - 1;
    std::map<std::size_t, std::size_t> next;
    for (const Netlist::Tie& tie : netlist.ties) {
        if (tie.kind == Netlist::Tie::Kind::cascade) next[tie.from] = tie.to;
    }
    for (const auto& [first, second] : next) {
        const Netlist::Node& head = netlist.nodes[first];
        std::size_t length = 2;
        for (std::size_t node = second; next.contains(node) && length <= next.size() + 1;
             node = next[node], ++length) {
            if (node == first)
                refuse_floorplan(head.where,
                                 fmt::format("the cascade from '{}' leads back to it", head.name),
                                 "close the ring with a stream");
        }
        if (length > longest)
            refuse_floorplan(
                head.where,
                fmt::format("the cascade from '{}' has {} cores, and the longest on {} has {}",
                            head.name, length, device.name, longest),
                "cut it with a stream");
    }
}

}  // namespace

void refuse_shortage(const Netlist& netlist) {
    const Device& device = *netlist.device;
    for (const Tile::Kind kind : {Tile::Kind::compute, Tile::Kind::memory}) {
        const bool are_cores = kind == Tile::Kind::compute;
        const std::uint64_t tiles =
            std::uint64_t{are_cores ? device.rows : device.memory_tile_rows} * netlist.columns;
        std::vector<const Netlist::Node*> nodes;
        Resources all;
        for (const Netlist::Node& node : netlist.nodes) {
            if (node.kind != kind) continue;
            check_node(*nodes.emplace_back(&node), device);
            for (const Netlist::Need& need : node.needs) all.add(need);
        }
        if (nodes.empty()) continue;
        if (are_cores && nodes.size() > tiles)
            refuse_floorplan(nodes[tiles]->where,
                             fmt::format("the kernels need {}, and {} has {}",
                                         counted(nodes.size(), "core"), device.name, tiles),
                             "let kernels share cores, by giving each its 'runtime'");
        for (const Netlist::Tie& tie : netlist.ties) {
            if (are_cores) all.add(tie.shared);
        }
        hold_against(all, Resources::of_tiles(device.shape_of({.kind = kind}), tiles),
                     are_cores ? "the kernels need" : "the shared buffers need",
                     fmt::format("the {} of {} have",
                                 counted(tiles, are_cores ? "tile" : "memory tile"), device.name),
                     nodes.back()->where);
    }
    check_cascades(netlist);
}

}  // namespace aiestall
