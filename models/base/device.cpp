#include "models/base/device.h"

namespace aiestall {

bool Device::has_core(Tile tile) const {
    return tile.column >= 0 && tile.column < static_cast<int>(columns) && tile.row >= 0 &&
           tile.row < static_cast<int>(rows);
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
    return memories;
}

}  // namespace aiestall
