#pragma once

#include "sim/mapping/floorplan/netlist.h"

namespace aiestall {

/// The nodes of a Netlist that have a tile so far, and a rough account of what they leave of each
/// tile's memory and DMA. The allocator has the last word.
class Seating {
public:
    /// With no `counts_room`, memory and DMA never run out.
    Seating(const Netlist& netlist, bool counts_room);

    /// Gives `node` that tile, unless a constraint, a tie or the room there forbids it.
    [[nodiscard]] bool seat(std::size_t node, Tile tile);
    /// For a node whose tile is given, and so is not up to us.
    void seat_anyway(std::size_t node, Tile tile);
    /// Takes back all but the first `count` that were seated.
    void keep_first(std::size_t count);

    [[nodiscard]] std::size_t count() const { return history_.size(); }
    [[nodiscard]] const std::optional<Tile>& tile_of(std::size_t node) const {
        return tiles_[node];
    }
    [[nodiscard]] const std::vector<const Netlist::Tie*>& ties_of(std::size_t node) const {
        return ties_[node];
    }
    [[nodiscard]] bool has_core_tile(Tile tile) const {
        return netlist_.device->has_core(tile) && tile.column < netlist_.columns;
    }
    /// The node whose core runs there.
    [[nodiscard]] std::optional<std::size_t> occupant_of(Tile tile) const {
        return has_core_tile(tile) ? occupants_[index_of(tile)] : std::nullopt;
    }
    /// Those in which a buffer between the two cores could lie.
    [[nodiscard]] std::vector<Tile> common_memories(Tile one, Tile other) const;

private:
    struct Room {
        std::int64_t bytes = 0;
        std::int64_t write_channels = 0;
        std::int64_t read_channels = 0;
        std::int64_t descriptors = 0;
    };

    [[nodiscard]] std::size_t index_of(Tile tile) const;
    void enter(std::size_t node, Tile tile);
    [[nodiscard]] bool is_allowed(std::size_t node, Tile tile) const;
    [[nodiscard]] bool keeps_stamps(std::size_t node) const;
    [[nodiscard]] bool takes_room(std::size_t node);
    [[nodiscard]] bool holds(const Netlist::Tie& tie);
    [[nodiscard]] bool take(const Netlist::Need& need, std::vector<Tile> homes);
    [[nodiscard]] bool take_from(Tile tile, const Netlist::Need& need, unsigned halves);

    const Netlist& netlist_;
    bool counts_room_;
    std::vector<std::optional<Tile>> tiles_;
    std::vector<std::vector<const Netlist::Tie*>> ties_;
    // By a tile's index.
    std::vector<std::vector<Tile>> reach_;
    std::vector<std::optional<std::size_t>> occupants_;
    std::vector<Room> room_;

    std::vector<std::pair<std::size_t, Room>> earlier_room_;
    std::vector<std::pair<std::size_t, std::size_t>>
        history_;  // A node, and how long that was then.
};

}  // namespace aiestall
