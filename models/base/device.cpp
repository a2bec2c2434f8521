#include "models/base/device.h"

namespace aiestall {

Tile Device::tile_at(int column, int level) const {
    const int lowest_core = 1 + static_cast<int>(memory_tile_rows);
    Tile tile = level == 0            ? Tile{column, 0, Tile::Kind::shim}
                : level < lowest_core ? Tile{column, level - 1, Tile::Kind::memory}
                                      : Tile{column, level - lowest_core};
    tile.written_row = static_cast<std::int16_t>(level);
    tile.notation = tile_notation;
    return tile;
}

int Device::level_of(Tile tile) const {
    if (tile.is_shim()) return 0;
    return 1 + tile.row + (tile.is_compute() ? static_cast<int>(memory_tile_rows) : 0);
}

bool Device::has_core(Tile tile) const {
    return tile.is_compute() && tile.column >= 0 && tile.column < static_cast<int>(columns) &&
           tile.row >= 0 && tile.row < static_cast<int>(rows);
}

std::vector<ControllerId> Device::default_controllers() const {
    std::vector<ControllerId> ids;
    for (const ControllerId id : controllers.ids()) {
        if (id.index < noc.default_controllers) ids.push_back(id);
    }
    return ids;
}

bool Device::has_plio(int column) const {
    const int first = static_cast<int>(plio_first_column);
    return column >= first && column < first + static_cast<int>(plio_columns);
}

std::vector<Tile> Device::reach_of(Tile tile) const {
    const bool east = side_neighbour == SideNeighbour::checkerboard && tile.row % 2 == 1;
    std::vector<Tile> memories{tile,
                               {tile.column, tile.row + 1},
                               {tile.column, tile.row - 1},
                               {tile.column + (east ? 1 : -1), tile.row}};
    std::erase_if(memories, [this](Tile memory) { return !has_core(memory); });
    for (Tile& memory : memories) memory = tile_at(memory.column, level_of(memory));
    return memories;
}

std::vector<Tile> Device::cascade_targets(Tile tile) const {
    std::vector<Tile> targets{{tile.column + 1, tile.row}, {tile.column, tile.row - 1}};
    if (cascade_path == CascadePath::snake) {
        const Tile along{tile.column + (tile.row % 2 == 0 ? 1 : -1), tile.row};
        targets = {has_core(along) ? along : Tile{tile.column, tile.row + 1}};
    }
    std::erase_if(targets, [this](Tile target) { return !has_core(target); });
    for (Tile& target : targets) target = tile_at(target.column, level_of(target));
    return targets;
}

}  // namespace aiestall
