#pragma once

#include <deque>

#include "sim/input/mlir/lower/image_builder.h"

namespace aiestall::mlir {

/// Something for inputs, and for outputs.
using InOut = std::array<int, 2>;

/// A tile of the file, placed or not.
struct FileTile {
    const Op* op = nullptr;
    bool is_logical = false;
    Tile::Kind kind = Tile::Kind::compute;
    std::optional<int> column;
    std::optional<int> row;
    std::optional<Tile> tile;

    InOut channels{};  ///< But for FIFOs between two cores, which may share memory.
    std::array<std::vector<FileTile*>, 2> peers;  ///< The cores at the other end of those.
    std::vector<std::vector<FileTile*>> flows;    ///< For each of its flows, the other ends.

    [[nodiscard]] bool is_logical_core() const { return is_logical && kind == Tile::Kind::compute; }
};

using TilePair = std::pair<FileTile*, FileTile*>;

/// The tiles of a device, and what joins them.
struct TileGraph {
    std::deque<FileTile> tiles;
    std::vector<TilePair> cascades;
    std::set<TilePair> buffer_uses;  ///< A core, and the tile of a buffer that it uses.
};

[[nodiscard]] TileGraph read_tile_graph(const ImageBuilder& builder, const Blocks& device);

}  // namespace aiestall::mlir
