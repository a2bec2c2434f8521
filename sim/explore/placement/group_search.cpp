#include "sim/explore/placement/group_search.h"

#include "sim/explore/placement/buffer_search.h"
#include "sim/explore/placement/fewest_rules.h"
#include "sim/explore/placement/rearranger.h"
#include "sim/explore/placement/repeated_groups.h"
#include "sim/explore/trials/steady_state.h"

namespace aiestall {
namespace {

constexpr std::size_t kMostKinds = 16;
constexpr std::uint64_t kSimulationsOfAGroup = 10;

class GroupSearch {
public:
    GroupSearch(const FrontEnd& design, const Image& image, SearchEffort& effort)
        : design_(design),
          options_(effort.options),
          effort_(effort),
          groups_(image, movable_sets(image, options_.keep), RepeatedGroups::Extent::excerpts),
          whole_(groups_.confined()),
          plan_(groups_.start()) {
        // The whole design is run to its steady state afterwards.
        options_.run.trial_runs = 0;
        options_.keep.clear();
        for (const BufferSetId id : whole_.sets.ids()) {
            for (const SetName& name : whole_.sets[id].names)
                by_name_[whole_.name(name.label)] = id;
        }
    }

    std::optional<StampedLayout> run(bool finds_rules) {
        const std::vector<RepeatedGroups::Kind>& kinds = groups_.kinds();
        if (kinds.empty() || kinds.size() > kMostKinds) return {};
        for (const RepeatedGroups::Kind& kind : kinds) {
            bool is_solved = false;
            Diagnostics().attempt([&] { is_solved = solve(kind.front(), finds_rules); });
            if (!is_solved) return {};
            layout_.groups += kind.size();
        }
        groups_.stamp(plan_);
        layout_.places = pinning(whole_, plan_, movable_sets(whole_));
        return std::move(layout_);
    }

private:
    [[nodiscard]] BufferSetId in_whole(const Image& part, BufferSetId id) const {
        return by_name_.at(part.name(id));
    }

    bool solve(const RepeatedGroups::Group& group, bool finds_rules) {
        std::vector<KernelId> kernels;
        for (const CoreId core : group.cores)
            std::ranges::copy(whole_.cores[core].kernels, std::back_inserter(kernels));
        std::ranges::sort(kernels);
        std::vector<BufferSetId> used;
        for (const BufferSetId id : movable_sets(whole_)) {
            if (std::ranges::find_first_of(whole_.sets[id].users, kernels) !=
                whole_.sets[id].users.end())
                used.push_back(id);
        }
        const auto is_outsider = [&](KernelId user) {
            return !std::ranges::binary_search(kernels, user);
        };
        if (std::ranges::any_of(used, [&](BufferSetId id) {
                return std::ranges::any_of(whole_.sets[id].users, is_outsider);
            }))
            return false;
        const std::unique_ptr<const FrontEnd> excerpt = design_.excerpt(kernels);
        if (!excerpt) return false;
        Build start = excerpt->build(pinning(whole_, plan_, used));
        if (!is_small(start.image)) return false;
        keep_to_territory(start.image, group);
        const Judged given(std::move(start), options_.run);
        if (!given.finishes()) return false;

        SearchEffort own{options_, effort_.budget, ++effort_.simulations};
        const std::uint64_t budget =
            options_.budget > 0 ? options_.budget / groups_.kinds().size() : kSimulationsOfAGroup;
        Judged best = search_buffers(*excerpt, given, own,
                                     own.simulations + budget - std::min<std::uint64_t>(budget, 2))
                          .best;
        take_places(best.run.image);
        keep_to_territory(best.run.image, group);
        if (finds_rules)
            take_rules(best.run.image, group,
                       fewest_rules(*excerpt, unplaced(given), best, Loosening::to_banks, own,
                                    own.simulations + budget));
        effort_.simulations = own.simulations;
        effort_.was_interrupted = own.was_interrupted;
        return true;
    }

    void keep_to_territory(Image& part, const RepeatedGroups::Group& group) const {
        for (const BufferSetId id : movable_sets(part)) {
            const BufferSetId same = in_whole(part, id);
            part.sets[id].homes = std::ranges::count(group.sets, same) > 0 ? whole_.sets[same].homes
                                                                           : std::vector<Tile>{};
        }
    }

    /// The excerpt's start has every set pinned, which the user's design need not have.
    [[nodiscard]] Judged unplaced(Judged given) const {
        Image& part = given.run.image;
        for (const BufferSetId id : movable_sets(part)) {
            const bool is_placed =
                std::ranges::any_of(whole_.sets[in_whole(part, id)].names, &SetName::placed);
            for (SetName& name : part.sets[id].names) name.placed = is_placed;
        }
        return given;
    }

    void take_places(const Image& part) {
        for (const BufferSetId id : movable_sets(part)) {
            const std::vector<BufferId>& buffers = whole_.sets[in_whole(part, id)].buffers;
            for (std::size_t half = 0; half < buffers.size(); ++half) {
                const Buffer& found = part.buffers[part.sets[id].buffers[half]];
                plan_.vacate(buffers[half]);
                plan_.occupy(buffers[half], {found.tile, found.address});
            }
        }
    }

    void take_rules(const Image& part, const RepeatedGroups::Group& group,
                    const PlacementRules& rules) {
        for (const auto& [id, hold] : rules.holds) {
            if (std::ranges::count(group.sets, in_whole(part, id)) == 0) continue;
            for (const BufferSetId copy : groups_.copies_of(in_whole(part, id)))
                layout_.rules.holds[copy] = hold;
        }
        layout_.rules.placements_tried += rules.placements_tried;
    }

    const FrontEnd& design_;
    SearchOptions options_;
    SearchEffort& effort_;
    RepeatedGroups groups_;
    const Image& whole_;
    MemoryPlan plan_;
    std::map<std::string, BufferSetId> by_name_;
    StampedLayout layout_;
};

}  // namespace

std::optional<StampedLayout> search_groups(const FrontEnd& design, const Image& image,
                                           bool finds_rules, SearchEffort& effort) {
    return GroupSearch(design, image, effort).run(finds_rules);
}

}  // namespace aiestall
