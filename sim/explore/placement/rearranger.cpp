#include "sim/explore/placement/rearranger.h"

#include <algorithm>

#include "models/base/random.h"

namespace aiestall {
namespace {

// In stall cycles: a broken constraint outweighs any conflict, and a move is less than any.
constexpr double kBreachCost = 1e12;
constexpr double kMoveCost = 0.01;

}  // namespace

Rearranger::Rearranger(const Image& image, std::vector<BufferSetId> movable, std::uint64_t seed)
    : image_(image), costs_(image), rules_(image), movable_(std::move(movable)), random_(seed) {}

Rearranger Rearranger::seeded(std::uint64_t seed) const {
    Rearranger copy = *this;
    copy.random_ = seed;
    return copy;
}

std::size_t Rearranger::pick(std::size_t count) { return next_random(random_) % count; }

bool Rearranger::has_moved(const MemoryPlan& plan, BufferId buffer) const {
    const Spot& spot = *plan.spot_of(buffer);
    return spot.tile != image_.buffers[buffer].tile ||
           spot.address != image_.buffers[buffer].address;
}

double Rearranger::cost_of(const MemoryPlan& plan, BufferId buffer) const {
    return (spoils_ ? -1 : 1) * costs_.of(plan, buffer) +
           (has_moved(plan, buffer) ? kMoveCost : 0) +
           (rules_.allows(plan, buffer) ? 0 : kBreachCost);
}

// Against either side of a neighbour or of a bank's edge, or where it was at first.
std::vector<Bytes> Rearranger::free_addresses(const MemoryPlan& plan, BufferId buffer,
                                              Tile tile) const {
    const MemoryShape& memory = image_.device.shape_of(tile).memory;
    const Bytes bytes = image_.buffers[buffer].bytes;
    const Bytes alignment = image_.device.vector_bytes;
    std::vector<Bytes> addresses;
    const auto add_around = [&](Bytes start, Bytes end) {
        addresses.push_back(round_up(end, alignment));
        if (start >= bytes) addresses.push_back((start - bytes) / alignment * alignment);
    };
    for (Bytes edge = 0; edge <= memory.bytes; edge += memory.logical_bank_bytes())
        add_around(edge, edge);
    for (const BufferId other : plan.residents(tile)) {
        const Bytes start = plan.spot_of(other)->address;
        add_around(start, start + image_.buffers[other].bytes);
    }
    if (tile == image_.buffers[buffer].tile) addresses.push_back(image_.buffers[buffer].address);
    std::ranges::sort(addresses);
    addresses.erase(std::unique(addresses.begin(), addresses.end()), addresses.end());
    std::erase_if(addresses, [&](Bytes address) {
        return address >= memory.bytes || !plan.is_free(tile, address, bytes);
    });
    return addresses;
}

std::optional<double> Rearranger::put(MemoryPlan& plan, BufferId buffer, Tile tile,
                                      bool at_random) {
    std::optional<double> least;
    Bytes chosen = 0;
    std::size_t equals = 0;
    for (const Bytes address : free_addresses(plan, buffer, tile)) {
        plan.occupy(buffer, {tile, address});
        double cost = cost_of(plan, buffer);
        plan.vacate(buffer);
        if (at_random && cost < kBreachCost / 2) cost = 0;
        if (least && cost > *least) continue;
        equals = least == cost ? equals + 1 : 1;
        least = cost;
        if (pick(equals) == 0) chosen = address;
    }
    if (!least) return {};
    plan.occupy(buffer, {tile, chosen});
    return cost_of(plan, buffer);
}

std::vector<BufferSetId> Rearranger::choose_sets(const MemoryPlan& plan, BufferSetId first,
                                                 Tile target) {
    std::vector<BufferSetId> sets{first};
    const std::vector<BufferId>& residents = plan.residents(target);
    const std::size_t draws = pick(4) == 0 ? 3 * residents.size() : pick(3);
    for (std::size_t draw = 0; draw < draws && !residents.empty(); ++draw) {
        const BufferSetId set = image_.buffers[residents[pick(residents.size())]].set;
        if (std::ranges::binary_search(movable_, set) && std::ranges::count(sets, set) == 0)
            sets.push_back(set);
    }
    return sets;
}

bool Rearranger::change(MemoryPlan& plan, std::optional<double> tolerance) {
    const auto tile_for = [&](BufferSetId id, std::size_t stays_in) {
        const BufferSet& set = image_.sets[id];
        return pick(stays_in) == 0 ? set.homes[pick(set.homes.size())]
                                   : plan.spot_of(set.buffers.front())->tile;
    };
    const BufferSetId first = movable_[pick(movable_.size())];
    const Tile target = tile_for(first, 2);
    std::map<BufferSetId, Tile> tiles;
    for (const BufferSetId set : choose_sets(plan, first, target))
        tiles[set] = set == first ? target : tile_for(set, 6);

    std::vector<std::pair<BufferId, Spot>> taken;
    double before = 0;
    for (const auto& entry : tiles) {
        for (const BufferId buffer : image_.sets[entry.first].buffers) {
            before += cost_of(plan, buffer);
            taken.emplace_back(buffer, *plan.spot_of(buffer));
            std::swap(taken.back(), taken[pick(taken.size())]);
            plan.vacate(buffer);
        }
    }
    std::optional<double> after = 0;
    for (std::size_t index = 0; index < taken.size() && after; ++index) {
        const BufferId buffer = taken[index].first;
        const BufferSetId set = image_.buffers[buffer].set;
        const bool at_random = index == 0 && (!tolerance || pick(2) == 0);
        const std::optional<double> cost = plan.can_serve(set, tiles[set])
                                               ? put(plan, buffer, tiles[set], at_random)
                                               : std::nullopt;
        after = cost ? std::optional(*after + *cost) : std::nullopt;
    }
    const bool has_breach = before >= kBreachCost;
    if (after &&
        (tolerance ? *after <= before * (1 + (has_breach ? 0 : *tolerance)) : *after < kBreachCost))
        return true;
    for (const auto& entry : taken) plan.vacate(entry.first);
    for (const auto& [buffer, spot] : taken) plan.occupy(buffer, spot);
    return false;
}

void Rearranger::improve(MemoryPlan& plan, std::size_t steps, double tolerance) {
    for (std::size_t step = 0; step < steps; ++step) change(plan, tolerance);
}

void Rearranger::spoil(MemoryPlan& plan, std::size_t steps) {
    spoils_ = true;
    improve(plan, steps, 0);
    spoils_ = false;
}

void Rearranger::shake(MemoryPlan& plan) {
    for (int tries = 0; tries < 100; ++tries) {
        if (change(plan, std::nullopt)) return;
    }
}

bool Rearranger::move_back(MemoryPlan& plan, BufferSetId set) const {
    const std::vector<BufferId>& buffers = image_.sets[set].buffers;
    if (std::ranges::none_of(buffers, [&](BufferId id) { return has_moved(plan, id); }))
        return false;
    for (const BufferId id : buffers) plan.vacate(id);
    for (const BufferId id : buffers) {
        const Buffer& buffer = image_.buffers[id];
        if (!plan.is_free(buffer.tile, buffer.address, buffer.bytes)) return false;
        plan.occupy(id, {buffer.tile, buffer.address});
    }
    return true;
}

void Rearranger::anneal(MemoryPlan& plan, const std::function<bool()>& goes_on) {
    for (const double tolerance : {0.5, 0.2, 0.05, 0.0, 0.0}) {
        if (goes_on()) improve(plan, 20 * movable_.size(), tolerance);
    }
}

Edits pinning(const Image& image, const MemoryPlan& plan, const std::vector<BufferSetId>& sets) {
    Edits edits;
    for (const BufferSetId id : sets) {
        std::vector<RequestedPlace> places;
        for (const BufferId buffer : image.sets[id].buffers)
            places.push_back(
                {.tile = plan.spot_of(buffer)->tile, .address = plan.spot_of(buffer)->address});
        for (const SetName& name : image.sets[id].names)
            edits.emplace_back(edit::Place{image.name(name.label), places});
    }
    return edits;
}

}  // namespace aiestall
