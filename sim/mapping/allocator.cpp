#include "sim/mapping/allocator.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "sim/mapping/constraints/rule_solver.h"
#include "sim/mapping/memory_plan.h"
#include "sim/support/wording.h"

namespace aiestall {
namespace {

enum class Order : std::uint8_t { declared, largest_first, fewest_homes_first };

struct Strategy {
    bool by_bank = false;
    Order order = Order::declared;
    /// A set may leave its own tile for a quieter bank, in a tile where no kernel runs.
    bool roams = false;
    /// Nobody gets a neighbour's memory before the neighbour has had its pick.
    bool owners_first = true;
    bool joins_gaps = false;
};

/// One try at placing every buffer.
class Attempt {
public:
    Attempt(const Image& image, MemoryPlan pinned, Strategy strategy)
        : plan(std::move(pinned)), image_(image), strategy_(strategy) {
        for (const Core& core : image.cores) busy_tiles_.insert(core.tile);
        for (const BufferId id : image.buffers.ids())
            is_fixed_.push_back(plan.spot_of(id).has_value());
        std::vector<BufferSetId> sets = ordered_sets();
        std::erase_if(sets, [&](BufferSetId id) {
            return std::ranges::all_of(image.sets[id].buffers,
                                       [&](BufferId buffer) { return is_fixed_[buffer.index]; });
        });
        std::erase_if(sets, [&](BufferSetId id) { return place_in_requested_tiles(id); });
        if (strategy.owners_first)
            std::erase_if(sets, [&](BufferSetId id) { return place_whole(id, true); });
        for (const BufferSetId id : sets) {
            if (!place_whole(id, false) && !place_halves(id))
                left_over.push_back(image.sets[id].buffers.front());
        }
    }

    /// Moves buffers into better banks, within each tile whose buffers then still fit.
    void spread_within_tiles() {
        std::map<Tile, std::vector<std::pair<BufferId, Spot>>> movable;
        for (const BufferId id : image_.buffers.ids()) {
            const Spot spot = *plan.spot_of(id);
            if (!is_fixed_[id.index]) movable[spot.tile].emplace_back(id, spot);
        }
        strategy_.by_bank = true;
        for (auto& [tile, buffers] : movable) {
            std::ranges::stable_sort(buffers, std::greater{}, [&](const auto& entry) {
                return image_.buffers[entry.first].bytes;
            });
            for (const auto& entry : buffers) plan.vacate(entry.first);
            if (std::ranges::all_of(buffers, [&](const auto& entry) {
                    return put(entry.first, entry.second.tile).has_value();
                }))
                continue;
            for (const auto& entry : buffers) plan.vacate(entry.first);
            for (const auto& entry : buffers) plan.occupy(entry.first, entry.second);
        }
    }

    MemoryPlan plan;
    std::vector<BufferId> left_over;

private:
    [[nodiscard]] std::vector<BufferSetId> ordered_sets() const {
        std::vector<BufferSetId> sets;
        for (const BufferSetId id : image_.sets.ids()) sets.push_back(id);
        if (strategy_.order == Order::declared) return sets;
        std::ranges::stable_sort(sets, {}, [&](BufferSetId id) {
            const BufferSet& set = image_.sets[id];
            const bool by_homes = strategy_.order == Order::fewest_homes_first;
            return std::tuple(by_homes ? set.homes.size() : 0, by_homes && !set.has_dma(),
                              -std::int64_t{image_.buffers[set.buffers.front()].bytes});
        });
        return sets;
    }

    /// Returns the cost.
    std::optional<std::uint64_t> put(BufferId buffer, Tile tile) {
        std::optional<MemoryPlan::Offer> offer;
        if (strategy_.by_bank) {
            offer = plan.best_offer(
                buffer, tile,
                [&](BufferId one, BufferId other) { return sharing_penalty(image_, one, other); },
                strategy_.joins_gaps);
        } else if (const std::optional<Bytes> address = plan.lowest_fit(buffer, tile)) {
            offer = MemoryPlan::Offer{{tile, *address}};
        }
        if (!offer) return {};
        plan.occupy(buffer, offer->spot);
        return offer->cost;
    }

    bool place_in_requested_tiles(BufferSetId id) {
        const std::vector<BufferId>& buffers = image_.sets[id].buffers;
        if (!image_.buffers[buffers.front()].requested.tile) return false;
        for (const BufferId buffer : buffers) {
            const Buffer& wanted = image_.buffers[buffer];
            if (!is_fixed_[buffer.index] && !put(buffer, *wanted.requested.tile))
                left_over.push_back(buffer);
        }
        return true;
    }

    void vacate(BufferSetId id) {
        for (const BufferId buffer : image_.sets[id].buffers) plan.vacate(buffer);
    }

    std::optional<std::uint64_t> put_all(BufferSetId id, Tile tile) {
        if (!plan.can_serve(id, tile)) return {};
        std::uint64_t total = 0;
        for (const BufferId buffer : image_.sets[id].buffers) {
            const std::optional<std::uint64_t> cost = put(buffer, tile);
            if (!cost) {
                vacate(id);
                return {};
            }
            total += *cost;
        }
        return total;
    }

    bool place_whole(BufferSetId id, bool first_round) {
        const std::vector<Tile>& homes = image_.sets[id].homes;
        std::optional<std::pair<std::uint64_t, Tile>> best;
        for (const Tile tile : homes) {
            const bool is_own = std::ranges::any_of(
                image_.sets[id].users, [&](KernelId user) { return image_.tile_of(user) == tile; });
            const bool open = tile == homes.front() ||
                              (strategy_.roams && (is_own || !busy_tiles_.contains(tile)));
            if (first_round && !open) continue;
            const std::optional<std::uint64_t> cost = put_all(id, tile);
            if (!cost) continue;
            if (*cost == 0) return true;
            vacate(id);
            if (!best || *cost < best->first) best = {*cost, tile};
        }
        return best && put_all(id, best->second);
    }

    bool place_halves(BufferSetId id) {
        const BufferSet& set = image_.sets[id];
        if (set.has_dma() || set.buffers.size() == 1) return false;
        for (const BufferId buffer : set.buffers) {
            if (std::ranges::none_of(set.homes, [&](Tile tile) {
                    return plan.can_lock_half(id, tile) && put(buffer, tile);
                })) {
                vacate(id);
                return false;
            }
        }
        return true;
    }

    const Image& image_;
    Strategy strategy_;
    std::set<Tile> busy_tiles_;
    std::vector<bool> is_fixed_;  // By a requested place, or to meet a constraint.
};

std::string why_bank_is_full(const Image& image, const MemoryPlan& plan, const Buffer& buffer) {
    const MemoryShape& memory = image.device.shape_of(*buffer.requested.tile).memory;
    const unsigned bank = *buffer.requested.bank;
    if (!buffer.requested.tile->is_compute()) return "choose another bank, or leave it open";
    if (buffer.bytes > memory.bytes - bank * memory.logical_bank_bytes()) {
        return fmt::format(
            "from there it would run off the end of the tile's {} bytes; start it in a lower bank",
            memory.bytes);
    }
    const BankSpan wanted = BankSpan::of(memory, bank * memory.logical_bank_bytes(), buffer.bytes);
    std::vector<std::string> others;
    for (const BufferId other : plan.residents(*buffer.requested.tile)) {
        const Bytes bytes = image.buffers[other].bytes;
        if (wanted.meets(BankSpan::of(memory, plan.spot_of(other)->address, bytes)))
            others.push_back(fmt::format("{} ({} bytes)", image.name(other), bytes));
    }
    return fmt::format(
        "a bank has {} bytes, and in the way: {}; choose another, or give an address",
        memory.logical_bank_bytes(), join(others, " and ", 6));
}

void report_no_room(const Image& image, const MemoryPlan& plan, BufferId id,
                    Diagnostics& diagnostics) {
    const Buffer& buffer = image.buffers[id];
    const BufferSet& set = image.sets[buffer.set];
    const RequestedPlace& requested = buffer.requested;
    const std::vector<Tile> tiles = requested.tile ? std::vector{*requested.tile} : set.homes;
    const std::string& name = requested.tile ? image.name(id) : image.name(buffer.set);
    Diagnostic fault{.where = requested.tile ? requested.where : image.labels[buffer.label].where,
                     .rule = "no_room",
                     .buffers = {name}};
    const bool is_served =
        std::ranges::any_of(tiles, [&](Tile tile) { return plan.can_serve(buffer.set, tile); });
    if (!requested.tile && !is_served) {
        const TileShape& shape = image.device.shape_of(tiles.front());
        fault.rule = set.has_dma() ? "channels" : "locks";
        fault.problem =
            fmt::format("too many {} are in use: no memory in reach ({}) can serve '{}'",
                        set.has_dma() ? "DMA channels, descriptors or locks" : "locks",
                        either_tile(tiles), name);
        fault.hint = fmt::format(
            "a tile has {}, {} each way and {}; use fewer ports or a smaller depth, or move the "
            "kernel",
            counted(shape.locks, "lock"), counted(shape.dma_channels, "DMA channel"),
            counted(shape.dma_descriptors, "descriptor"));
        return diagnostics.add(std::move(fault));
    }
    const std::size_t copies =
        requested.tile || set.kind != BufferSet::Kind::buffer ? 1 : set.buffers.size();
    fault.problem = fmt::format("'{}' ({}{} bytes) does not fit {}{}", name,
                                copies > 1 ? fmt::format("{} x ", copies) : "", buffer.bytes,
                                requested.bank ? fmt::format("bank {} of ", *requested.bank) : "",
                                tiles.size() == 1                   ? tile_phrase(tiles.front())
                                : set.kind == BufferSet::Kind::fifo ? "any tile near its receiver"
                                                                    : "tile " + either_tile(tiles));
    const MemoryShape& memory = image.device.shape_of(tiles.front()).memory;
    Bytes most_free = 0;
    for (const Tile tile : tiles) most_free = std::max(most_free, plan.free_bytes(tile));
    fault.hint =
        requested.bank
            ? why_bank_is_full(image, plan, buffer)
            : fmt::format("at most {} of a tile's {} bytes are free; {}", most_free, memory.bytes,
                          set.kind == BufferSet::Kind::fifo ? "lower the net's 'fifo_depth'"
                          : set.kind == BufferSet::Kind::shared
                              ? "lower its 'depth', or split it over memory tiles"
                              : "shrink a buffer, use depth: 1, or move a kernel");
    diagnostics.add(std::move(fault));
}

MemoryPlan place_pinned(const Image& image, Diagnostics& diagnostics) {
    MemoryPlan plan(image);
    std::vector<BufferId> in_banks;
    for (const BufferId id : image.buffers.ids()) {
        const RequestedPlace& requested = image.buffers[id].requested;
        if (requested.address) {
            plan.occupy(id, {*requested.tile, *requested.address});
        } else if (requested.bank) {
            in_banks.push_back(id);
        }
    }
    // One that runs on into the next bank goes last in its own, and before those of the next.
    std::ranges::stable_sort(in_banks, {}, [&](BufferId id) {
        const Buffer& buffer = image.buffers[id];
        return std::pair(*buffer.requested.bank,
                         buffer.bytes > image.device.placement_bank_bytes(*buffer.requested.tile));
    });
    for (const BufferId id : in_banks) {
        const RequestedPlace& requested = image.buffers[id].requested;
        if (const std::optional<Bytes> address =
                plan.fit_in_bank(id, *requested.tile, *requested.bank)) {
            plan.occupy(id, {*requested.tile, *address});
        } else {
            report_no_room(image, plan, id, diagnostics);
        }
    }
    return plan;
}

/// The first strategy's attempt that places everything around `fixed`, or else the last one's.
Attempt place_the_rest(const Image& image, const MemoryPlan& fixed) {
    std::vector<Strategy> strategies{{false, Order::declared},
                                     {false, Order::largest_first},
                                     {false, Order::fewest_homes_first},
                                     {false, Order::fewest_homes_first, false, false}};
    const bool spreads = image.allocator == Allocator::spread;
    if (spreads) {
        strategies.insert(strategies.begin(),
                          {{true, Order::largest_first, true},
                           {true, Order::largest_first},
                           {.by_bank = true, .order = Order::largest_first, .joins_gaps = true}});
    }
    for (std::size_t index = 0;; ++index) {
        Attempt attempt(image, fixed, strategies[index]);
        if (attempt.left_over.empty() && spreads && !strategies[index].by_bank)
            attempt.spread_within_tiles();
        if (attempt.left_over.empty() || index + 1 == strategies.size()) return attempt;
    }
}

}  // namespace

void allocate(Image& image, Diagnostics& diagnostics) {
    const std::size_t errors = diagnostics.error_count();
    const MemoryPlan pinned = place_pinned(image, diagnostics);
    if (diagnostics.error_count() != errors) return;

    // If the constrained buffers take the others' room, all are searched together; and if they
    // only fit with no regard to the constraints, the check will say which is broken.
    enum class Regard : std::uint8_t { constrained_first, with_company, none };
    for (const Regard regard : {Regard::constrained_first, Regard::with_company, Regard::none}) {
        if (image.constraints.empty() && regard != Regard::none) continue;
        MemoryPlan fixed = pinned;
        if (regard != Regard::none) place_constrained(image, fixed, regard == Regard::with_company);
        const Attempt attempt = place_the_rest(image, fixed);
        if (!attempt.left_over.empty() && regard != Regard::none) continue;
        for (const BufferId id : attempt.left_over)
            report_no_room(image, attempt.plan, id, diagnostics);
        if (!attempt.left_over.empty()) return;
        for (const BufferId id : image.buffers.ids()) {
            image.buffers[id].tile = attempt.plan.spot_of(id)->tile;
            image.buffers[id].address = attempt.plan.spot_of(id)->address;
        }
        return;
    }
}

}  // namespace aiestall
