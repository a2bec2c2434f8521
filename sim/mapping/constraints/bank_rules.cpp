#include "sim/mapping/constraints/bank_rules.h"

#include <algorithm>

namespace aiestall {
namespace {

using Kind = Rule::Kind;

/// A single buffer is in use beside either half of a double one.
bool are_used_together(const Image& image, BufferId one, BufferId other) {
    const std::size_t mine = image.sets[image.buffers[one].set].buffers.size();
    const std::size_t theirs = image.sets[image.buffers[other].set].buffers.size();
    return mine != theirs || half_of(image, one) == half_of(image, other);
}

bool is_at(const Image& image, const RequestedPlace& location, Spot spot) {
    return location.tile.value_or(spot.tile) == spot.tile &&
           location.address.value_or(spot.address) == spot.address &&
           (!location.bank ||
            location.bank == spot.address / image.device.placement_bank_bytes(spot.tile));
}

}  // namespace

std::size_t half_of(const Image& image, BufferId buffer) {
    const std::vector<BufferId>& halves = image.sets[image.buffers[buffer].set].buffers;
    return std::ranges::find(halves, buffer) - halves.begin();
}

const RequestedPlace* location_for(const Rule& rule, std::size_t half) {
    if (half < rule.locations.size()) return &rule.locations[half];
    return rule.locations.size() == 1 && !rule.locations[0].address ? rule.locations.data()
                                                                    : nullptr;
}

bool admits(const Rule& rule, Tile tile) {
    if (rule.kind != Kind::inside && rule.kind != Kind::outside) return true;
    return std::ranges::any_of(rule.areas, [&](const Area& area) { return area.has(tile); }) ==
           (rule.kind == Kind::inside);
}

BankRules::BankRules(const Image& image)
    : image_(image), by_set_(image.sets.size()), aside_(image.constraints.size()) {
    for (const ConstraintId id : image.constraints.ids()) {
        for (const BufferSetId set : image.constraints[id].sets) by_set_[set.index].push_back(id);
    }
}

bool BankRules::applies(ConstraintId constraint, BufferSetId set) const {
    return std::ranges::binary_search(of(set), constraint);
}

void BankRules::check_neighbours(const MemoryPlan& plan, BufferId buffer,
                                 std::vector<Breach>& found) const {
    const BufferSetId mine = image_.buffers[buffer].set;
    for (const BufferId other : plan.residents(plan.spot_of(buffer)->tile)) {
        if (other == buffer || !plan.share_a_bank(buffer, other)) continue;
        const BufferSetId theirs = image_.buffers[other].set;
        for (const ConstraintId id : of(mine)) {
            const Constraint& constraint = image_.constraints[id];
            const Rule& rule = constraint.rule;
            if (rule.kind == Kind::together && rule.exclusive && !applies(id, theirs))
                found.push_back({id, buffer, other});
            if (rule.kind != Kind::apart || !applies(id, theirs) ||
                (mine == theirs) != (constraint.sets.size() == 1))
                continue;
            const bool counts = !rule.same_halves || are_used_together(image_, buffer, other);
            if (counts || rule.warns_of_opposite_halves)
                found.push_back({id, buffer, other, !counts});
        }
        for (const ConstraintId id : of(theirs)) {
            const Rule& rule = image_.constraints[id].rule;
            if (rule.kind == Kind::together && rule.exclusive && !applies(id, mine))
                found.push_back({id, other, buffer});
        }
    }
}

std::vector<BankRules::Breach> BankRules::breaches(const MemoryPlan& plan, BufferId buffer) const {
    std::vector<Breach> found;
    const Spot spot = *plan.spot_of(buffer);
    const BufferSetId mine = image_.buffers[buffer].set;
    const std::size_t half = half_of(image_, buffer);
    for (const ConstraintId id : of(mine)) {
        const Constraint& constraint = image_.constraints[id];
        const RequestedPlace* location = location_for(constraint.rule, half);
        if (!admits(constraint.rule, spot.tile) ||
            (location != nullptr && !is_at(image_, *location, spot)) ||
            (constraint.rule.is_within_bank &&
             plan.span_of(buffer).first != plan.span_of(buffer).last))
            found.push_back({id, buffer});
        if (constraint.rule.kind != Kind::together) continue;
        for (const BufferSetId set : constraint.sets) {
            const std::vector<BufferId>& halves = image_.sets[set].buffers;
            if (set != mine && half < halves.size() && plan.spot_of(halves[half]) &&
                !plan.share_a_bank(buffer, halves[half]))
                found.push_back({id, buffer, halves[half]});
        }
    }
    check_neighbours(plan, buffer, found);
    std::erase_if(found, [&](const Breach& breach) { return aside_[breach.constraint.index]; });
    return found;
}

bool BankRules::allows(const MemoryPlan& plan, BufferId buffer) const {
    return std::ranges::all_of(breaches(plan, buffer), &Breach::is_only_noted);
}

}  // namespace aiestall
