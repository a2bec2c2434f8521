#pragma once

#include <optional>
#include <string>
#include <vector>

#include "models/base/constraint.h"
#include "models/base/device.h"

namespace aiestall {

/// A design as a floorplanner sees it: the cores and shared buffers that need a tile, what they
/// take of the memories near them, and what draws them together.
struct Netlist {
    /// A buffer set.
    struct Need {
        std::string name;
        Bytes bytes = 0;  ///< Of each half.
        unsigned halves = 1;
        unsigned write_channels = 0;
        unsigned read_channels = 0;
        unsigned descriptors = 0;
        std::optional<Tile> tile;
        std::optional<std::size_t> in_tile_of;  ///< A node.
        std::vector<const Rule*> areas;         ///< Its `inside` and `outside` constraints.

        [[nodiscard]] bool has_dma() const { return write_channels + read_channels > 0; }
        [[nodiscard]] std::uint64_t all_bytes() const { return std::uint64_t{bytes} * halves; }
    };

    struct Node {
        std::string name;
        Location where;
        Tile::Kind kind = Tile::Kind::compute;
        std::optional<Tile> tile;  ///< If it may not move.
        std::vector<Need> needs;
        std::vector<const Rule*> areas;
        std::vector<const Rule*> areas_of_others;  ///< Exclusive ones, which it must keep out of.
    };

    /// What two cores ask of each other's tiles.
    struct Tie {
        enum class Kind : std::uint8_t {
            cascade,
            reaches,  ///< `from` uses the memory of the tile of `to`.
            must_share,
            may_share,  ///< With no memory in common, each end has its buffers and a DMA channel.
        };

        Kind kind = Kind::cascade;
        std::size_t from = 0;
        std::size_t to = 0;
        Need shared;
        Need sent;
        Need received;
    };

    /// A route through the switches.
    struct Net {
        std::vector<std::size_t> nodes;
        std::vector<int> columns;  ///< Of those of its ios that have one.
        // Of its other ios.
        unsigned plio_channels = 0;
        bool has_gmio = false;
    };

    const Device* device = nullptr;
    int columns = 0;  ///< Those that it may use.
    bool shares_through_a_third_tile = true;
    std::vector<Node> nodes;
    std::vector<Tie> ties;
    std::vector<Net> nets;
    /// Each lists pairs of nodes that must all lie at the same distance.
    std::vector<std::vector<std::size_t>> stamps;
};

/// A tile for each node of a Netlist.
using Floorplan = std::vector<Tile>;

/// What a search may move beside what the design has left open.
struct FloorplanScope {
    bool moves_given_tiles = false;
    std::vector<std::string> keep;  ///< Names, with `*`, of what stays where it is.

    [[nodiscard]] bool keeps(const std::string& name) const;
};

}  // namespace aiestall
