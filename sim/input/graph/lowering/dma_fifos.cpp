#include <algorithm>
#include <cstdlib>

#include "sim/input/graph/lowering/lowering.h"

namespace aiestall {
namespace {

/// The compute tile at or nearest to `terminal`, if its place is known yet.
std::optional<Tile> tile_near(const Design& design, Terminal terminal) {
    if (terminal.kind == Terminal::Kind::kernel) return design.kernels[terminal.node].tile;
    if (terminal.kind == Terminal::Kind::shared)
        return Tile{design.shared_buffers[terminal.node].tile.column, 0};
    const std::optional<int> column = design.ios[terminal.node].column;
    return column ? std::optional(Tile{*column, 0}) : std::nullopt;
}

/// The tiles around the receiver, those that lengthen the route least first.
std::vector<Tile> fifo_homes(const Design& design, const Net& net) {
    constexpr int kRadius = 3;
    const Tile anywhere{static_cast<int>(design.device.plio_first_column), 0};
    const Tile to =
        tile_near(design, net.to).value_or(tile_near(design, net.from).value_or(anywhere));
    const Tile from = tile_near(design, net.from).value_or(Tile{to.column, 0});
    const auto distance = [](Tile one, Tile other) {
        return std::abs(one.column - other.column) + std::abs(one.row - other.row);
    };
    std::vector<Tile> homes;
    for (int column = to.column - kRadius; column <= to.column + kRadius; ++column) {
        for (int row = to.row - kRadius; row <= to.row + kRadius; ++row) {
            if (design.device.has_core({column, row}) && distance({column, row}, to) <= kRadius)
                homes.push_back({column, row});
        }
    }
    std::ranges::stable_sort(homes, {}, [&](Tile tile) {
        return std::pair(distance(from, tile) + distance(tile, to), distance(tile, to));
    });
    return homes;
}

}  // namespace

void lower_dma_fifos(Lowering& lowering) {
    const Design& design = lowering.design;
    Image& image = lowering.image;
    std::map<std::string, unsigned> fifos_by_name;
    for (const Net& net : design.nets) fifos_by_name[net.name] += design.has_dma_fifo(net) ? 1 : 0;
    for (const Net& net : design.nets) {
        const auto memory = lowering.memories.find(net.from);
        if (net.fifo_depth > 0 && memory != lowering.memories.end() && !memory->second.has_dma) {
            lowering.diagnostics.warn(net.where, "unused_fifo",
                                      "the ends of net '" + net.name +
                                          "' share their buffers, so its 'fifo_depth' does nothing",
                                      "raise the ports' 'depth', or give the net dma: true");
            continue;
        }
        if (!design.has_dma_fifo(net)) continue;
        const std::string member =
            fifos_by_name[net.name] == 1 ? "fifo" : "fifo." + design.name(net.to);
        const LabelId label =
            image.labels.add({net.name + '.' + member, net.where, net.name, member});
        const BufferSetId set = image.sets.add(
            {.kind = BufferSet::Kind::fifo,
             .names = {{label, design.port(net.to) != nullptr ? design.adf_name(net.to) : "",
                        net.fifo_place.has_value()}},
             .homes = fifo_homes(design, net),
             .write_channels = 1,
             .read_channels = 1,
             .descriptors = 2});
        Words words = round_up<Words>(net.fifo_depth, design.device.switch_fifo_words);
        if (net.fifo_depth <= design.device.dma_fifo_max_words)
            words = std::min<Words>(words, design.device.dma_fifo_max_words);
        Buffer buffer{label, set, static_cast<Bytes>(words * kWordBytes)};
        if (net.fifo_place) {
            buffer.requested = *net.fifo_place;
            if (!buffer.requested.tile) buffer.requested.tile = image.sets[set].homes.front();
        }
        image.sets[set].buffers = {image.buffers.add(buffer)};
        lowering.fifos[net.to] = image.regions.add(
            {Region::Kind::data, label, image.sets[set].buffers.front(), 0, buffer.bytes});
    }
}

}  // namespace aiestall
