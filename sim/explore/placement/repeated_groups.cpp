#include "sim/explore/placement/repeated_groups.h"

#include <boost/pending/disjoint_sets.hpp>
#include <set>

#include <span>
#include "sim/mapping/allocator.h"
#include "sim/mapping/constraints/bank_rules.h"

namespace aiestall {
namespace {

using Group = RepeatedGroups::Group;
using Fingerprint = std::vector<std::int64_t>;

/// Where `tile` lies for `to`, if it lies so for `from`.
Tile shifted(const Device& device, Tile tile, const Group& from, const Group& to) {
    return device.tile_at(tile.column + to.origin.column - from.origin.column,
                          device.level_of(tile) + to.origin.row - from.origin.row);
}

/// Cuts each set's homes down to those that its constraints admit.
void obey_areas(Image& image) {
    for (const Constraint& constraint : image.constraints) {
        for (const BufferSetId id : constraint.sets) {
            std::vector<Tile>& homes = image.sets[id].homes;
            if (std::ranges::any_of(homes,
                                    [&](Tile home) { return admits(constraint.rule, home); }))
                std::erase_if(homes, [&](Tile home) { return !admits(constraint.rule, home); });
        }
    }
}

class GroupFinder {
public:
    GroupFinder(const Image& image, const std::vector<BufferSetId>& movable, bool joins_cascades)
        : image_(image),
          movable_(movable.begin(), movable.end()),
          plan_(MemoryPlan::as_placed(image)),
          rules_(image),
          joined_(image.cores.size()) {
        for (const CoreId id : image.cores.ids()) core_at_[image.cores[id].tile] = id;
        for (const BufferSetId id : movable) {
            const BufferSet& set = image.sets[id];
            const auto host =
                set.homes.size() == 1 ? core_at_.find(set.homes.front()) : core_at_.end();
            if (host == core_at_.end() && set.users.empty()) continue;
            const CoreId owner = owners_[id] =
                host != core_at_.end() ? host->second : image.kernels[set.users.front()].core;
            for (const KernelId user : set.users) {
                if (host == core_at_.end() || joins_cascades)
                    joined_.union_set(owner.index, image.kernels[user].core.index);
            }
        }
        for (const FlowId id : image.flows.ids()) {
            const Flow& flow = image.flows[id];
            if (joins_cascades && image.is_cascade(id) && flow.source.agent && !flow.sinks.empty())
                joined_.union_set(flow.source.agent.index, flow.sinks.front().agent.index);
        }
    }

    std::vector<RepeatedGroups::Kind> kinds() {
        std::map<std::size_t, Group> groups;
        for (const auto& [tile, core] : core_at_) {
            Group& group = groups[joined_.find_set(core.index)];
            if (group.cores.empty()) group.origin = tile;
            group.cores.push_back(core);
        }
        std::map<CoreId, std::vector<BufferSetId>> owned;
        for (const auto& [set, owner] : owners_) owned[owner].push_back(set);
        std::map<Fingerprint, std::size_t> positions;
        std::vector<RepeatedGroups::Kind> all;
        for (auto& [root, group] : groups) {
            list_sets(group, owned);
            if (group.sets.empty()) continue;
            const std::size_t position =
                positions.try_emplace(fingerprint_of(group), all.size()).first->second;
            all.resize(std::max(all.size(), position + 1));
            all[position].push_back(std::move(group));
        }
        return all;
    }

private:
    /// In the order of its rings, and then the others.
    void list_sets(Group& group, std::map<CoreId, std::vector<BufferSetId>>& owned) const {
        std::set<BufferSetId> left;
        for (const CoreId core : group.cores) left.insert(owned[core].begin(), owned[core].end());
        for (const CoreId core : group.cores) {
            for (const Ring& ring : image_.cores[core].program.rings) {
                for (const RegionId region : ring.regions) {
                    if (const BufferSetId set = set_of(region); left.erase(set) > 0)
                        group.sets.push_back(set);
                }
            }
        }
        group.sets.insert(group.sets.end(), left.begin(), left.end());
    }

    [[nodiscard]] BufferSetId set_of(RegionId region) const {
        return image_.buffers[image_.regions[region].buffer].set;
    }
    static std::int64_t position_in(const Group& group, BufferSetId set) {
        return std::ranges::find(group.sets, set) - group.sets.begin();
    }

    void add_program(const Group& group, const Core& core, Fingerprint& words) const {
        for (const Ring& ring : core.program.rings) {
            for (const RegionId region : ring.regions)
                words.push_back(position_in(group, set_of(region)));
        }
        for (const Step& step : core.program.steps) {
            words.push_back(static_cast<std::int64_t>(step.action.index()));
            if (const auto* loop = std::get_if<step::Loop>(&step.action))
                words.push_back(static_cast<std::int64_t>(loop->passes));
            const auto* call = std::get_if<step::Call>(&step.action);
            if (call == nullptr) continue;
            // Each core's compiled code is a Function of its own, if it was linked at other
            // addresses.
            const Function& function = image_.functions[image_.kernels[step.kernel].function];
            words.push_back(static_cast<std::int64_t>(
                call->is_inline ? 0 : std::hash<std::string>{}(function.name)));
            words.push_back(std::ssize(function.code));
            for (const Binding& binding : call->ports)
                words.insert(words.end(), {binding.ring.index, binding.ahead});
        }
    }

    void add_constraints(const Group& group, BufferSetId set, Fingerprint& words) const {
        for (const ConstraintId id : rules_.of(set)) {
            const Constraint& constraint = image_.constraints[id];
            const Rule& rule = constraint.rule;
            if (rule.kind == Rule::Kind::inside || rule.kind == Rule::Kind::outside) continue;
            words.insert(words.end(), {static_cast<std::int64_t>(rule.kind), rule.same_halves,
                                       rule.exclusive, constraint.sets.size() == 1});
            for (const BufferSetId other : group.sets)
                words.push_back(std::ranges::binary_search(constraint.sets, other) ? 1 : 0);
            const bool leaves_the_group =
                std::ranges::any_of(constraint.sets, [&](BufferSetId other) {
                    return position_in(group, other) == std::ssize(group.sets) &&
                           (rule.kind != Rule::Kind::apart || !movable_.contains(other));
                });
            // What holds for this place alone makes the group unique.
            if (rule.kind == Rule::Kind::at || leaves_the_group) words.push_back(set.index);
        }
    }

    [[nodiscard]] Fingerprint fingerprint_of(const Group& group) const {
        Fingerprint words;
        for (const CoreId id : group.cores) {
            const Core& core = image_.cores[id];
            words.insert(words.end(), {core.tile.column - group.origin.column,
                                       core.tile.row - group.origin.row});
            add_program(group, core, words);
            for (const BufferSetId set : group.sets)
                words.push_back(std::ranges::count(image_.sets[set].homes, core.tile));
            for (const BufferId resident : plan_.residents(core.tile)) {
                const Buffer& buffer = image_.buffers[resident];
                const BufferSet& set = image_.sets[buffer.set];
                if (!owners_.contains(buffer.set))
                    words.insert(words.end(), {buffer.address, buffer.bytes, set.read_channels,
                                               set.write_channels});
            }
        }
        for (const BufferSetId id : group.sets) {
            const BufferSet& set = image_.sets[id];
            words.insert(words.end(),
                         {std::ssize(set.buffers), image_.buffers[set.buffers.front()].bytes,
                          set.read_channels, set.write_channels, std::ssize(set.users)});
            add_constraints(group, id, words);
        }
        return words;
    }

    const Image& image_;
    std::set<BufferSetId> movable_;
    MemoryPlan plan_;
    BankRules rules_;
    boost::disjoint_sets_with_storage<> joined_;
    std::map<Tile, CoreId> core_at_;
    std::map<BufferSetId, CoreId> owners_;
};

/// Cuts the homes of a kind's sets down to its territories, and adds those to `claimed`. Nobody can
/// claim what is `barred`.
void claim_territories(Image& image, const RepeatedGroups::Kind& kind, const std::set<Tile>& barred,
                       std::set<Tile>& claimed) {
    const Group& original = kind.front();
    std::set<Tile> territory;
    for (const CoreId core : original.cores) territory.insert(image.cores[core].tile);
    for (std::size_t index = 0; index < original.sets.size(); ++index) {
        std::vector<Tile> homes;
        for (const Tile home : image.sets[original.sets[index]].homes) {
            const bool suits_all = std::ranges::all_of(kind, [&](const Group& group) {
                const Tile own = shifted(image.device, home, original, group);
                return std::ranges::count(image.sets[group.sets[index]].homes, own) > 0 &&
                       (territory.contains(home) ||
                        !(barred.contains(own) || claimed.contains(own)));
            });
            if (!suits_all) continue;
            territory.insert(homes.emplace_back(home));
            for (const Group& group : kind)
                claimed.insert(shifted(image.device, home, original, group));
        }
        for (const Group& group : kind) {
            image.sets[group.sets[index]].homes.clear();
            for (const Tile home : homes)
                image.sets[group.sets[index]].homes.push_back(
                    shifted(image.device, home, original, group));
        }
    }
}

}  // namespace

RepeatedGroups::RepeatedGroups(const Image& image, const std::vector<BufferSetId>& movable,
                               Extent extent)
    : confined_(image) {
    obey_areas(confined_);
    kinds_ = GroupFinder(confined_, movable, extent == Extent::excerpts).kinds();
    if (extent == Extent::memories)
        std::erase_if(kinds_, [](const Kind& kind) { return kind.size() == 1; });
    confine(movable);
    if (!kinds_.empty() && find_start()) return;
    confined_ = image;
    kinds_.clear();
    originals_ = movable;
    start_.clear();
}

void RepeatedGroups::confine(const std::vector<BufferSetId>& movable) {
    std::set<BufferSetId> others(movable.begin(), movable.end());
    std::set<Tile> barred;
    for (const Core& core : confined_.cores) barred.insert(core.tile);
    for (const Buffer& buffer : confined_.buffers) {
        if (!others.contains(buffer.set) || confined_.sets[buffer.set].users.empty())
            barred.insert(buffer.tile);
    }
    std::set<Tile> claimed;
    for (const Kind& kind : kinds_) {
        claim_territories(confined_, kind, barred, claimed);
        originals_.insert(originals_.end(), kind.front().sets.begin(), kind.front().sets.end());
        for (const Group& group : kind) {
            for (const BufferSetId set : group.sets) others.erase(set);
        }
    }
    for (const BufferSetId id : others) {
        BufferSet& set = confined_.sets[id];
        // One of no kernel, such as a DMA FIFO, stays in a territory where it is part of the kind.
        if (set.users.empty() && claimed.contains(confined_.buffers[set.buffers.front()].tile))
            continue;
        std::erase_if(set.homes, [&](Tile home) { return claimed.contains(home); });
        originals_.push_back(id);
    }
    std::ranges::sort(originals_);
}

bool RepeatedGroups::find_start() {
    Image trial = confined_;
    for (Buffer& buffer : trial.buffers)
        buffer.requested = {.tile = buffer.tile, .address = buffer.address};
    bool is_confined = true;
    for (const BufferSetId original : originals_) {
        for (const BufferSetId id : copies_of(original)) {
            if (trial.sets[id].homes.empty()) return false;
            for (const BufferId buffer : trial.sets[id].buffers) {
                is_confined = is_confined && std::ranges::count(trial.sets[id].homes,
                                                                trial.buffers[buffer].tile) > 0;
                trial.buffers[buffer].requested = {};
            }
        }
    }
    Diagnostics faults;
    trial.allocator = Allocator::spread;
    if (!is_confined) allocate(trial, faults);
    for (const Buffer& buffer : trial.buffers) start_.push_back({buffer.tile, buffer.address});
    return faults.error_count() == 0;
}

std::vector<BufferSetId> RepeatedGroups::copies_of(BufferSetId original) const {
    for (const Kind& kind : kinds_) {
        const auto found = std::ranges::find(kind.front().sets, original);
        if (found == kind.front().sets.end()) continue;
        std::vector<BufferSetId> copies;
        for (const Group& group : kind)
            copies.push_back(group.sets[found - kind.front().sets.begin()]);
        return copies;
    }
    return {original};
}

MemoryPlan RepeatedGroups::start() const {
    if (start_.empty()) return MemoryPlan::as_placed(confined_);
    MemoryPlan plan(confined_);
    for (const BufferId id : confined_.buffers.ids()) plan.occupy(id, start_[id.index]);
    return plan;
}

void RepeatedGroups::stamp(MemoryPlan& plan) const {
    for (const Kind& kind : kinds_) {
        for (const Group& group : std::span(kind).subspan(1)) {
            for (std::size_t index = 0; index < group.sets.size(); ++index) {
                const std::vector<BufferId>& copies = confined_.sets[group.sets[index]].buffers;
                for (std::size_t half = 0; half < copies.size(); ++half) {
                    const Spot spot =
                        *plan.spot_of(confined_.sets[kind.front().sets[index]].buffers[half]);
                    plan.vacate(copies[half]);
                    plan.occupy(
                        copies[half],
                        {shifted(confined_.device, spot.tile, kind.front(), group), spot.address});
                }
            }
        }
    }
}

}  // namespace aiestall
