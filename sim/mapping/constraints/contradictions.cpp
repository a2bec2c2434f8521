#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "sim/mapping/constraints/bank_rules.h"
#include "sim/mapping/constraints/constraint_check.h"

namespace aiestall {
namespace {

using Kind = Rule::Kind;

template <class T>
bool differ(const std::optional<T>& one, const std::optional<T>& other) {
    return one && other && one != other;
}

std::optional<unsigned> bank_of(const Device& device, const RequestedPlace& location) {
    return location.address
               ? device.shape_of(location.tile.value_or(Tile{})).memory.logical(*location.address)
               : location.bank;
}

bool has_tile_for(const Device& device, const Rule& one, const Rule& other) {
    for (Tile tile; device.has_core(tile); tile = device.has_core({tile.column + 1, tile.row})
                                                      ? Tile{tile.column + 1, tile.row}
                                                      : Tile{0, tile.row + 1}) {
        if (admits(one, tile) && admits(other, tile)) return true;
    }
    return false;
}

bool confines(const Rule& rule) { return rule.kind == Kind::inside || rule.kind == Kind::outside; }

/// Whether they want one thing in two places.
bool pull_apart(const Device& device, const Rule& one, const Rule& other) {
    if (confines(one) && confines(other)) return !has_tile_for(device, one, other);
    for (std::size_t half = 0; half < std::max(one.locations.size(), other.locations.size());
         ++half) {
        const RequestedPlace* mine = location_for(one, half);
        const RequestedPlace* theirs = location_for(other, half);
        if ((mine != nullptr && mine->tile && !admits(other, *mine->tile)) ||
            (theirs != nullptr && theirs->tile && !admits(one, *theirs->tile)))
            return true;
        if (mine == nullptr || theirs == nullptr) continue;
        if (differ(mine->tile, theirs->tile) || differ(mine->address, theirs->address) ||
            differ(bank_of(device, *mine), bank_of(device, *theirs)))
            return true;
    }
    return false;
}

class Contradictions {
public:
    explicit Contradictions(const Image& image) : image_(image), rules_(image) {}

    std::vector<Diagnostic> run() {
        std::vector<std::vector<ConstraintId>> by_kernel(image_.kernels.size());
        for (const ConstraintId id : image_.constraints.ids()) {
            for (const KernelId kernel : image_.constraints[id].kernels)
                by_kernel[kernel.index].push_back(id);
            compare_locations(id);
        }
        for (const KernelId kernel : image_.kernels.ids())
            compare(by_kernel[kernel.index], image_.name(kernel));
        for (const BufferSetId set : image_.sets.ids()) compare(rules_.of(set), image_.name(set));
        return std::move(findings_);
    }

private:
    void report(ConstraintId one, ConstraintId other, const std::string& about) {
        const Rule& first = image_.constraints[std::min(one, other)].rule;
        const Rule& second = image_.constraints[std::max(one, other)].rule;
        findings_.push_back(
            {second.where,
             fmt::format("two constraints on '{}' contradict each other: here {}, and at {} {}",
                         about, second.text, first.where.text(), first.text),
             "no placement can satisfy both; change or remove one",
             Severity::error,
             "constraint",
             {about}});
    }

    void compare(const std::vector<ConstraintId>& constraints, const std::string& about) {
        for (std::size_t later = 1; later < constraints.size(); ++later) {
            for (std::size_t earlier = 0; earlier < later; ++earlier) {
                if (!compared_.emplace(constraints[earlier], constraints[later]).second) continue;
                const Constraint& one = image_.constraints[constraints[earlier]];
                const Constraint& other = image_.constraints[constraints[later]];
                const bool are_opposites = std::set{one.rule.kind, other.rule.kind} ==
                                           std::set{Kind::apart, Kind::together};
                const auto in_both =
                    !are_opposites ? 0 : std::ranges::count_if(one.sets, [&](BufferSetId set) {
                        return std::ranges::count(other.sets, set) > 0;
                    });
                if (in_both > 1 || pull_apart(image_.device, one.rule, other.rule))
                    report(constraints[earlier], constraints[later], about);
            }
        }
    }

    /// Buffers that must be apart but are located in one bank, or together but in two.
    void compare_locations(ConstraintId id) {
        const Constraint& constraint = image_.constraints[id];
        if (constraint.rule.kind != Kind::apart && constraint.rule.kind != Kind::together) return;
        std::set<std::pair<Tile, unsigned>> banks;
        for (const BufferSetId set : constraint.sets) {
            for (const ConstraintId located : rules_.of(set)) {
                const RequestedPlace* ping = location_for(image_.constraints[located].rule, 0);
                if (ping == nullptr || !ping->tile || !bank_of(image_.device, *ping)) continue;
                const bool is_new =
                    banks.emplace(*ping->tile, *bank_of(image_.device, *ping)).second;
                if (constraint.rule.kind == Kind::apart ? !is_new : banks.size() > 1)
                    return report(id, located, image_.name(set));
                break;
            }
        }
    }

    const Image& image_;
    BankRules rules_;
    std::set<std::pair<ConstraintId, ConstraintId>> compared_;
    std::vector<Diagnostic> findings_;
};

}  // namespace

std::vector<Diagnostic> find_contradictions(const Image& image) {
    return Contradictions(image).run();
}

}  // namespace aiestall
