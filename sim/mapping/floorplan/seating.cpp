#include "sim/mapping/floorplan/seating.h"

#include <algorithm>

#include "sim/mapping/constraints/bank_rules.h"

namespace aiestall {

Seating::Seating(const Netlist& netlist, bool counts_room)
    : netlist_(netlist),
      counts_room_(counts_room),
      tiles_(netlist.nodes.size()),
      ties_(netlist.nodes.size()) {
    const Device& device = *netlist.device;
    for (unsigned level = 0; level <= device.memory_tile_rows + device.rows; ++level) {
        for (int column = 0; std::cmp_less(column, device.columns); ++column) {
            const Tile tile = device.tile_at(column, static_cast<int>(level));
            const TileShape& shape = device.shape_of(tile);
            room_.push_back({shape.memory.bytes, shape.dma_channels, shape.dma_channels,
                             shape.dma_descriptors});
            reach_.push_back(tile.is_compute() ? device.reach_of(tile) : std::vector{tile});
        }
    }
    occupants_.resize(room_.size());
    for (const Netlist::Tie& tie : netlist.ties) {
        ties_[tie.from].push_back(&tie);
        ties_[tie.to].push_back(&tie);
    }
}

std::size_t Seating::index_of(Tile tile) const {
    return static_cast<std::size_t>(netlist_.device->level_of(tile)) * netlist_.device->columns +
           tile.column;
}

std::vector<Tile> Seating::common_memories(Tile one, Tile other) const {
    std::vector<Tile> common;
    if (std::abs(one.column - other.column) + std::abs(one.row - other.row) > 2) return common;
    for (const Tile memory : reach_[index_of(other)]) {
        if (std::ranges::count(reach_[index_of(one)], memory) > 0 &&
            (netlist_.shares_through_a_third_tile || memory == one || memory == other))
            common.push_back(memory);
    }
    return common;
}

void Seating::enter(std::size_t node, Tile tile) {
    history_.emplace_back(node, earlier_room_.size());
    tiles_[node] = netlist_.device->tile_at(tile.column, netlist_.device->level_of(tile));
    if (tile.is_compute()) occupants_[index_of(tile)] = node;
}

bool Seating::seat(std::size_t node, Tile tile) {
    if (!is_allowed(node, tile)) return false;
    enter(node, tile);
    if (keeps_stamps(node) && takes_room(node)) return true;
    keep_first(count() - 1);
    return false;
}

void Seating::seat_anyway(std::size_t node, Tile tile) {
    enter(node, tile);
    std::ignore = takes_room(node);
}

void Seating::keep_first(std::size_t count) {
    for (; history_.size() > count; history_.pop_back()) {
        const auto [node, changes] = history_.back();
        for (; earlier_room_.size() > changes; earlier_room_.pop_back())
            room_[earlier_room_.back().first] = earlier_room_.back().second;
        occupants_[index_of(*std::exchange(tiles_[node], std::nullopt))].reset();
    }
}

bool Seating::is_allowed(std::size_t node, Tile tile) const {
    const auto is_admitted = [&](const Rule* rule) { return admits(*rule, tile); };
    return (!tile.is_compute() || (has_core_tile(tile) && !occupant_of(tile))) &&
           std::ranges::all_of(netlist_.nodes[node].areas, is_admitted) &&
           std::ranges::none_of(netlist_.nodes[node].areas_of_others, is_admitted);
}

bool Seating::keeps_stamps(std::size_t node) const {
    for (const std::vector<std::size_t>& pairs : netlist_.stamps) {
        if (std::ranges::count(pairs, node) == 0) continue;
        std::optional<std::pair<int, int>> common;
        for (std::size_t index = 0; index + 1 < pairs.size(); index += 2) {
            const std::optional<Tile>& model = tiles_[pairs[index]];
            const std::optional<Tile>& copy = tiles_[pairs[index + 1]];
            if (!model || !copy) continue;
            const std::pair distance(copy->column - model->column, copy->row - model->row);
            if (std::exchange(common, distance).value_or(distance) != distance) return false;
        }
    }
    return true;
}

bool Seating::takes_room(std::size_t node) {
    return std::ranges::all_of(netlist_.nodes[node].needs,
                               [&](const Netlist::Need& need) {
                                   return take(need, reach_[index_of(*tiles_[node])]);
                               }) &&
           std::ranges::all_of(ties_[node], [&](const Netlist::Tie* tie) {
               return !tiles_[tie->from] || !tiles_[tie->to] || holds(*tie);
           });
}

bool Seating::holds(const Netlist::Tie& tie) {
    using enum Netlist::Tie::Kind;
    const Tile from = *tiles_[tie.from];
    const Tile to = *tiles_[tie.to];
    if (tie.kind == cascade)
        return std::ranges::count(netlist_.device->cascade_targets(from), to) > 0;
    if (tie.kind == reaches) return std::ranges::count(reach_[index_of(from)], to) > 0;
    if (std::vector<Tile> common = common_memories(from, to); !common.empty())
        return take(tie.shared, std::move(common));
    return tie.kind == may_share && take(tie.sent, reach_[index_of(from)]) &&
           take(tie.received, reach_[index_of(to)]);
}

bool Seating::take(const Netlist::Need& need, std::vector<Tile> homes) {
    const std::optional<Tile> wanted = need.in_tile_of ? tiles_[*need.in_tile_of] : need.tile;
    std::erase_if(homes, [&](Tile home) {
        return wanted.value_or(home) != home ||
               !std::ranges::all_of(need.areas,
                                    [&](const Rule* rule) { return admits(*rule, home); });
    });
    if (!counts_room_) return !homes.empty();
    // A tile that has its core has had its pick, so what is left there costs nobody anything.
    std::stable_partition(homes.begin(), homes.end(),
                          [&](Tile home) { return occupant_of(home).has_value(); });
    const auto take_somewhere = [&](unsigned halves) {
        return std::ranges::any_of(homes, [&](Tile home) { return take_from(home, need, halves); });
    };
    if (take_somewhere(need.halves)) return true;
    for (unsigned half = 0; half < need.halves; ++half) {
        if (need.has_dma() || !take_somewhere(1)) return false;
    }
    return true;
}

bool Seating::take_from(Tile tile, const Netlist::Need& need, unsigned halves) {
    Room& room = room_[index_of(tile)];
    const Room left{
        room.bytes - std::int64_t{round_up(need.bytes, netlist_.device->vector_bytes)} * halves,
        room.write_channels - need.write_channels, room.read_channels - need.read_channels,
        room.descriptors - need.descriptors};
    if (std::min({left.bytes, left.write_channels, left.read_channels, left.descriptors}) < 0)
        return false;
    earlier_room_.emplace_back(index_of(tile), std::exchange(room, left));
    return true;
}

}  // namespace aiestall
