#include "sim/input/mlir/placer/tile_placer.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/input/mlir/placer/tile_graph.h"

namespace aiestall::mlir {
namespace {

/// Cores fill the columns from the west, each from the bottom. Those that have more FIFOs than DMA
/// channels go first, and keep their neighbours for their peers. A memory tile or a shim then goes
/// to the column that is nearest to the cores which it serves and has the channels.
class SequentialPlacer {
public:
    SequentialPlacer(const ImageBuilder& builder, TileGraph& graph)
        : device_(builder.image.device),
          columns_(static_cast<int>(builder.image.usable_columns())),
          graph_(graph) {}

    void run() {
        std::vector<FileTile*> open;
        for (FileTile& tile : graph_.tiles)
            tile.tile ? take(tile, *tile.tile) : open.push_back(&tile);
        std::vector<FileTile*> cores = open;
        std::erase_if(cores, [](const FileTile* tile) { return !tile->is_logical_core(); });
        std::ranges::stable_sort(cores, std::greater{}, [&](const FileTile* core) {
            int priority = neighbours_needed(*core);
            for (const std::vector<FileTile*>& peers : core->peers) {
                for (const FileTile* peer : peers)
                    priority = std::max(priority, neighbours_needed(*peer));
            }
            return std::tuple(core->column || core->row, priority, neighbours_needed(*core));
        });
        for (FileTile* core : cores) take(*core, tile_for_core(*core));
        std::ranges::stable_sort(open, std::greater{}, [](const FileTile* tile) {
            return tile->channels[0] + tile->channels[1];
        });
        for (FileTile* tile : open) {
            if (!tile->tile) take(*tile, tile_for_dma(*tile));
        }
    }

private:
    /// Of a core's peers in one direction, those for which it has no DMA channel.
    [[nodiscard]] int neighbours_needed(const FileTile& core, std::size_t way) const {
        return std::max(static_cast<int>(core.peers[way].size()) + core.channels[way] -
                            static_cast<int>(device_.compute_tile.dma_channels),
                        0);
    }
    [[nodiscard]] int neighbours_needed(const FileTile& core) const {
        return neighbours_needed(core, 0) + neighbours_needed(core, 1);
    }
    [[nodiscard]] bool reaches(Tile core, Tile memory) const {
        return std::ranges::count(device_.reach_of(core), memory) > 0;
    }
    [[nodiscard]] std::vector<Tile> neighbours_of(Tile tile) const {
        std::vector<Tile> neighbours = device_.reach_of(tile);
        std::erase_if(neighbours,
                      [&](Tile other) { return other == tile || other.column >= columns_; });
        return neighbours;
    }

    void take(FileTile& file_tile, Tile tile) {
        file_tile.tile = tile;
        InOut& used = used_[tile];
        if (!file_tile.is_logical) return;
        for (const std::size_t way : {0U, 1U}) used[way] += file_tile.channels[way];
        if (!file_tile.is_logical_core() || neighbours_needed(file_tile) == 0) return;
        for (const Tile neighbour : neighbours_of(tile)) kept_for_.emplace(neighbour, &file_tile);
    }

    [[nodiscard]] bool is_kept_for_another(const FileTile& core, Tile tile) const {
        const auto [first, last] = kept_for_.equal_range(tile);
        return std::any_of(first, last, [&](const auto& entry) {
            return std::ranges::count(core.peers[0], entry.second) +
                       std::ranges::count(core.peers[1], entry.second) ==
                   0;
        });
    }

    /// Of a placed core's peers in one direction: the placed ones that it reaches, and the others.
    [[nodiscard]] std::pair<int, int> near_and_far(const FileTile& core, std::size_t way) const {
        std::pair counts(0, 0);
        for (const FileTile* peer : core.peers[way]) {
            if (peer->tile) ++(reaches(*core.tile, *peer->tile) ? counts.first : counts.second);
        }
        return counts;
    }
    [[nodiscard]] bool has_channels_for_far_peers(const FileTile& core, std::size_t way) const {
        return near_and_far(core, way).second <=
               std::ssize(core.peers[way]) - neighbours_needed(core, way);
    }

    /// Whether a core can stay where it has been put on trial.
    [[nodiscard]] bool suits(const FileTile& core) const {
        const auto is_at_stake = [&](const TilePair& pair) {
            return (pair.first == &core || pair.second == &core) && pair.first->tile &&
                   pair.second->tile;
        };
        for (const TilePair& use : graph_.buffer_uses) {
            if (is_at_stake(use) && !reaches(*use.first->tile, *use.second->tile)) return false;
        }
        for (const TilePair& cascade : graph_.cascades) {
            if (is_at_stake(cascade) &&
                std::ranges::count(device_.cascade_targets(*cascade.first->tile),
                                   *cascade.second->tile) == 0)
                return false;
        }
        int lacking = 0;
        for (const std::size_t way : {0U, 1U}) {
            if (!core.peers[way].empty() && !has_channels_for_far_peers(core, way)) return false;
            for (const FileTile* peer : core.peers[way]) {
                if (peer->tile && !has_channels_for_far_peers(*peer, 1 - way)) return false;
            }
            if (!core.peers[way].empty())
                lacking +=
                    std::max(neighbours_needed(core, way) - near_and_far(core, way).first, 0);
        }
        return lacking <= std::ranges::count_if(neighbours_of(*core.tile),
                                                [&](Tile tile) { return !used_.contains(tile); });
    }

    [[nodiscard]] std::vector<Tile> tiles_for(const FileTile& file_tile) const {
        std::vector<Tile> tiles;
        for (int column = 0; column < columns_; ++column) {
            for (unsigned level = 0; level <= device_.memory_tile_rows + device_.rows; ++level) {
                const Tile tile = device_.tile_at(column, static_cast<int>(level));
                if (tile.kind == file_tile.kind && (!tile.is_shim() || device_.has_noc(column)))
                    tiles.push_back(tile);
            }
        }
        return tiles;
    }

    Tile tile_for_core(FileTile& core) const {
        std::vector<Tile> tiles = tiles_for(core);
        std::erase_if(tiles, [&](Tile tile) {
            return used_.contains(tile) || core.column.value_or(tile.column) != tile.column ||
                   core.row.value_or(tile.written_row) != tile.written_row;
        });
        std::ranges::stable_sort(tiles, {}, [&](Tile tile) {
            const bool is_at_edge = tile.row == 0 || std::cmp_equal(tile.row + 1, device_.rows);
            return std::tuple(is_kept_for_another(core, tile), tile.column,
                              neighbours_needed(core) > 0 && is_at_edge);
        });
        for (const Tile tile : tiles) {
            core.tile = tile;
            if (suits(core)) return tile;
        }
        core.op->fail(
            tiles.empty()
                ? "no compute tile is left for this one"
                : "mlir-aie's placer finds no compute tile for this one that is beside those "
                  "with which it shares buffers, FIFOs and cascades",
            tiles.empty() ? "use fewer workers, or a device with more columns"
                          : "give it and its neighbours their places, with Tile(column, row)");
    }

    /// For each flow of `tile`, the columns of the cores that it leads to, through at most one
    /// link.
    static std::vector<std::vector<int>> core_columns(const FileTile& tile) {
        const auto is_core = [](const FileTile* end) { return end->kind == Tile::Kind::compute; };
        std::vector<std::vector<int>> all;
        for (const std::vector<FileTile*>& ends : tile.flows) {
            std::vector<int> columns;
            for (const FileTile* end : ends) {
                if (is_core(end)) columns.push_back(end->tile->column);
                if (is_core(end) || end == &tile || !end->is_logical) continue;
                for (const std::vector<FileTile*>& further : end->flows) {
                    for (const FileTile* next : further) {
                        if (is_core(next)) columns.push_back(next->tile->column);
                    }
                }
            }
            if (!columns.empty()) all.push_back(std::move(columns));
        }
        return all;
    }

    /// The column with the least way to the spans of those; among equals the nearest to their mean.
    [[nodiscard]] int central_column(const FileTile& tile) const {
        const std::vector<std::vector<int>> flows = core_columns(tile);
        std::tuple<std::int64_t, std::int64_t, int> best{INT64_MAX, 0, 0};
        for (int column = 0; column < columns_; ++column) {
            std::int64_t way = 0;
            std::int64_t imbalance = 0;
            for (const std::vector<int>& columns : flows) {
                const auto [least, most] = std::ranges::minmax(columns);
                way += std::abs(column - std::clamp(column, least, most));
                for (const int other : columns) imbalance += column - other;
            }
            best = std::min(best, {way, std::abs(imbalance), column});
        }
        return std::get<2>(best);
    }

    Tile tile_for_dma(const FileTile& file_tile) {
        const auto capacity =
            static_cast<int>(file_tile.kind == Tile::Kind::shim ? device_.gmio_channels
                                                                : device_.memory_tile.dma_channels);
        std::vector<Tile> tiles = tiles_for(file_tile);
        std::erase_if(tiles, [&](Tile tile) {
            return std::max(used_[tile][0] + file_tile.channels[0],
                            used_[tile][1] + file_tile.channels[1]) > capacity;
        });
        if (tiles.empty())
            file_tile.op->fail(
                fmt::format(
                    "no tile of this kind has {} S2MM and {} MM2S channels left for this one",
                    file_tile.channels[0], file_tile.channels[1]),
                fmt::format("each has {} each way; use fewer FIFOs, or a device with more columns",
                            capacity));
        const int column = file_tile.column ? *file_tile.column : central_column(file_tile);
        return std::ranges::min(tiles, {}, [&](Tile tile) {
            return std::pair(std::abs(tile.column - column), used_[tile][0] + used_[tile][1]);
        });
    }

    const Device& device_;
    int columns_;
    TileGraph& graph_;
    std::map<Tile, InOut> used_;  // The channels of each tile that is taken.
    std::multimap<Tile, const FileTile*> kept_for_;
};

}  // namespace

void place_logical_tiles(ImageBuilder& builder, const Blocks& device) {
    bool has_any = false;
    walk(device, [&](const Op& op) { has_any = has_any || op.name == "aie.logicaltile"; });
    if (!has_any) return;
    TileGraph graph = read_tile_graph(builder, device);
    SequentialPlacer(builder, graph).run();
    for (const FileTile& tile : graph.tiles) {
        if (tile.is_logical) builder.placed_tiles[tile.op] = *tile.tile;
    }
}

}  // namespace aiestall::mlir
