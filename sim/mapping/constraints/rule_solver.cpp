#include "sim/mapping/constraints/rule_solver.h"

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <set>

namespace aiestall {
namespace {

class Search {
public:
    Search(const Image& image, const BankRules& rules, MemoryPlan& plan,
           const std::vector<BufferId>& buffers, bool keeps_tiles)
        : image_(image),
          rules_(rules),
          plan_(plan),
          buffers_(buffers),
          keeps_tiles_(keeps_tiles),
          steps_left_(kStepsEach * buffers.size() + kSteps) {}

    bool place_from(std::size_t index) {
        if (index == buffers_.size()) return true;
        const BufferId buffer = buffers_[index];
        for (const Spot spot : candidates(buffer)) {
            if (steps_left_ == 0) break;
            --steps_left_;
            plan_.occupy(buffer, spot);
            if (place_from(index + 1)) return true;
            plan_.vacate(buffer);
        }
        return false;
    }

private:
    static constexpr std::size_t kSteps = 20'000;
    static constexpr std::size_t kStepsEach = 20;

    [[nodiscard]] bool may_take(BufferId buffer, Tile tile) const {
        const BufferSetId id = image_.buffers[buffer].set;
        const BufferSet& set = image_.sets[id];
        if (keeps_tiles_ && image_.buffers[buffer].requested.tile)
            return image_.buffers[buffer].requested.tile == tile;
        const auto placed = std::ranges::find_if(
            set.buffers, [&](BufferId half) { return plan_.spot_of(half).has_value(); });
        if (placed == set.buffers.end()) return plan_.can_serve(id, tile);
        return plan_.spot_of(*placed)->tile == tile ||
               (!set.has_dma() && plan_.can_lock_half(id, tile));
    }

    [[nodiscard]] std::set<Bytes> addresses(BufferId buffer, Tile tile) const {
        const MemoryShape& memory = image_.device.shape_of(tile).memory;
        const Bytes padded = round_up(image_.buffers[buffer].bytes, image_.device.vector_bytes);
        std::set<Bytes> found;
        const auto try_exactly = [&](Bytes address) {
            if (plan_.is_free(tile, address, image_.buffers[buffer].bytes)) found.insert(address);
        };
        for (unsigned bank = 0; bank < memory.logical_banks(); ++bank) {
            if (const auto lowest =
                    plan_.lowest_fit(buffer, tile, bank * memory.logical_bank_bytes()))
                found.insert(*lowest);
            if (padded <= (bank + 1) * memory.logical_bank_bytes())
                try_exactly((bank + 1) * memory.logical_bank_bytes() - padded);
        }
        for (const ConstraintId id : rules_.of(image_.buffers[buffer].set)) {
            const RequestedPlace* location =
                location_for(image_.constraints[id].rule, half_of(image_, buffer));
            if (location != nullptr && location->address &&
                *location->address % image_.device.vector_alignment == 0)
                try_exactly(*location->address);
        }
        return found;
    }

    /// The legal places, those that the allocator would like best first.
    std::vector<Spot> candidates(BufferId buffer) {
        const BufferSet& set = image_.sets[image_.buffers[buffer].set];
        std::vector<Tile> homes = set.homes;
        if (keeps_tiles_ && image_.buffers[buffer].requested.tile)
            homes = {*image_.buffers[buffer].requested.tile};
        std::multimap<std::tuple<std::size_t, std::uint64_t, unsigned>, Spot> ranked;
        for (std::size_t rank = 0; rank < homes.size(); ++rank) {
            if (!may_take(buffer, homes[rank])) continue;
            for (const Bytes address : addresses(buffer, homes[rank])) {
                plan_.occupy(buffer, {homes[rank], address});
                if (rules_.allows(plan_, buffer)) {
                    std::uint64_t cost = 0;
                    for (const BufferId other : plan_.residents(homes[rank]))
                        cost += other != buffer && plan_.share_a_bank(buffer, other)
                                    ? sharing_penalty(image_, buffer, other)
                                    : 0;
                    const BankSpan span = plan_.span_of(buffer);
                    const bool spreads = image_.allocator == Allocator::spread || !keeps_tiles_;
                    ranked.emplace(
                        std::tuple(rank, spreads ? cost : 0, spreads ? span.last - span.first : 0),
                        Spot{homes[rank], address});
                }
                plan_.vacate(buffer);
            }
        }
        std::vector<Spot> spots;
        spots.reserve(ranked.size());
        for (const auto& entry : ranked) spots.push_back(entry.second);
        return spots;
    }

    const Image& image_;
    const BankRules& rules_;
    MemoryPlan& plan_;
    const std::vector<BufferId>& buffers_;
    bool keeps_tiles_;
    std::size_t steps_left_;
};

/// The sets that must be searched together: those tied by a rule on banks, or at home in one tile.
std::vector<std::vector<BufferSetId>> groups_of(const Image& image, const BankRules& rules,
                                                bool with_company) {
    boost::disjoint_sets_with_storage<> ties(image.sets.size());
    std::set<Tile> crowded;
    for (const Constraint& constraint : image.constraints) {
        const bool ties_them = constraint.rule.kind == Rule::Kind::apart ||
                               constraint.rule.kind == Rule::Kind::together;
        for (const BufferSetId set : constraint.sets) {
            if (ties_them)
                ties.union_set(std::size_t{constraint.sets.front().index}, std::size_t{set.index});
            const std::vector<Tile>& homes = image.sets[set].homes;
            if (with_company || constraint.rule.exclusive)
                crowded.insert(homes.begin(), homes.end());
        }
    }
    std::map<Tile, std::size_t> first_in_tile;
    std::vector<BufferSetId> members;
    for (const BufferSetId id : image.sets.ids()) {
        const std::vector<Tile>& homes = image.sets[id].homes;
        if (homes.empty() || (rules.of(id).empty() && !crowded.contains(homes.front()))) continue;
        members.push_back(id);
        ties.union_set(first_in_tile.try_emplace(homes.front(), id.index).first->second,
                       std::size_t{id.index});
    }
    std::map<std::size_t, std::vector<BufferSetId>> by_root;
    for (const BufferSetId id : members)
        by_root[ties.find_set(std::size_t{id.index})].push_back(id);
    std::vector<std::vector<BufferSetId>> groups;
    groups.reserve(by_root.size());
    for (auto& entry : by_root) groups.push_back(std::move(entry.second));
    return groups;
}

}  // namespace

bool solve(const Image& image, const BankRules& rules, MemoryPlan& plan,
           const std::vector<BufferId>& buffers, bool keeps_tiles) {
    return Search(image, rules, plan, buffers, keeps_tiles).place_from(0);
}

void place_constrained(const Image& image, MemoryPlan& plan, bool with_company) {
    constexpr std::size_t kMostSuspects = 12;
    BankRules rules(image);
    for (const std::vector<BufferSetId>& group : groups_of(image, rules, with_company)) {
        std::vector<BufferId> open;
        std::set<ConstraintId, std::greater<>> latest_first;
        for (const BufferSetId set : group) {
            std::ranges::copy_if(image.sets[set].buffers, std::back_inserter(open),
                                 [&](BufferId buffer) { return !plan.spot_of(buffer); });
            latest_first.insert(rules.of(set).begin(), rules.of(set).end());
        }
        // Those with a given address first, since they have no choice; then the constrained, the
        // largest first.
        std::ranges::stable_sort(open, {}, [&](BufferId id) {
            const std::vector<ConstraintId>& own = rules.of(image.buffers[id].set);
            const bool is_located = std::ranges::any_of(own, [&](ConstraintId rule) {
                return image.constraints[rule].rule.kind == Rule::Kind::at;
            });
            return std::tuple(!is_located, own.empty(), -std::int64_t{image.buffers[id].bytes});
        });
        if (solve(image, rules, plan, open)) continue;
        std::size_t tried = 0;
        for (const ConstraintId suspect : latest_first) {
            if (++tried > kMostSuspects) break;
            rules.set_aside(suspect, true);
            if (solve(image, rules, plan, open)) break;
            rules.set_aside(suspect, false);
        }
    }
}

}  // namespace aiestall
