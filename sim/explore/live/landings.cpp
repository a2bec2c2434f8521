#include "sim/explore/live/landings.h"

#include <fmt/format.h>

#include "sim/explore/placement/rearranger.h"
#include "sim/report/sentences/landing_sentences.h"
#include "sim/support/diagnostics.h"
#include "sim/support/wording.h"

namespace aiestall {

Landings::Landings(const Image& image) : image_(image), costs_(image), rules_(image) {}

std::vector<BufferId> Landings::buffers_named(const std::string& name) const {
    std::vector<std::string> known;
    for (const BufferId id : image_.buffers.ids()) {
        if (known.emplace_back(image_.name(id)) == name) return {id};
    }
    for (const BufferSet& set : image_.sets) {
        for (const SetName& own : set.names) {
            if (image_.name(own.label) == name) return set.buffers;
        }
    }
    throw InputError({}, fmt::format("there is no buffer '{}'", name),
                     suggest(name, known, "buffers"));
}

Landing Landings::put(const std::vector<BufferId>& buffers, Tile tile, unsigned bank,
                      MemoryPlan& plan) const {
    using enum Landing::Obstacle;
    const BufferSetId id = image_.buffers[buffers.front()].set;
    const BufferSet& set = image_.sets[id];
    if (!set.is_movable()) return {tile, bank, fixed};
    if (std::ranges::count(set.homes, tile) == 0) {
        const auto far = std::ranges::find_if(set.users, [&](KernelId user) {
            return std::ranges::count(image_.device.reach_of(image_.tile_of(user)), tile) == 0;
        });
        return {tile, bank, out_of_reach, far != set.users.end() ? image_.name(*far) : ""};
    }
    const bool is_whole = buffers.size() == set.buffers.size();
    const bool changes_tile = std::ranges::any_of(
        buffers, [&](BufferId one) { return image_.buffers[one].tile != tile; });
    if (changes_tile && !is_whole && set.has_dma()) return {tile, bank, dma_apart};
    for (const BufferId buffer : buffers) plan.vacate(buffer);
    if (changes_tile && !(is_whole ? plan.can_serve(id, tile) : plan.can_lock_half(id, tile)))
        return {tile, bank, no_resources};
    for (const BufferId buffer : buffers) {
        const std::optional<Bytes> address =
            bank < image_.device.shape_of(tile).memory.logical_banks()
                ? plan.fit_in_bank(buffer, tile, bank)
                : std::nullopt;
        if (!address) return {tile, bank, no_room};
        plan.occupy(buffer, {tile, *address});
    }
    for (const BufferId buffer : buffers) {
        for (const BankRules::Breach& breach : rules_.breaches(plan, buffer)) {
            const Rule& rule = image_.constraints[breach.constraint].rule;
            if (!breach.is_only_noted) return {tile, bank, constraint, rule.text};
        }
    }
    return {tile, bank};
}

void Landings::predict(const std::vector<BufferId>& buffers, MemoryPlan plan,
                       Landing& landing) const {
    for (const BufferId buffer : buffers) {
        if (std::ranges::any_of(image_.sets[image_.buffers[buffer].set].users,
                                [&](KernelId user) { return image_.kernels[user].is_assumed; }))
            return;
    }
    landing.stall_cycles = 0;
    for (const BufferId buffer : buffers) {
        MemoryPlan emptier = plan;
        double left = costs_.of(plan, buffer);
        *landing.stall_cycles += left;
        for (const BufferId other : plan.residents(plan.spot_of(buffer)->tile)) {
            if (other == buffer || left == 0) continue;
            emptier.vacate(other);
            const double before = std::exchange(left, costs_.of(emptier, buffer));
            if (left < before && std::ranges::count(landing.rivals, image_.name(other)) == 0)
                landing.rivals.push_back(image_.name(other));
        }
        plan.vacate(buffer);
    }
}

Landing Landings::of(const std::string& name, Tile tile, unsigned bank) const {
    const std::vector<BufferId> buffers = buffers_named(name);
    MemoryPlan plan = MemoryPlan::as_placed(image_);
    Landing landing = put(buffers, tile, bank, plan);
    if (landing.obstacle == Landing::Obstacle::none) predict(buffers, std::move(plan), landing);
    return landing;
}

Edits Landings::move(const std::string& name, Tile tile, unsigned bank) const {
    const std::vector<BufferId> buffers = buffers_named(name);
    MemoryPlan plan = MemoryPlan::as_placed(image_);
    const Landing landing = put(buffers, tile, bank, plan);
    if (landing.obstacle != Landing::Obstacle::none)
        throw InputError({}, fmt::format("{} cannot go there: {}", name, word_landing(landing)),
                         "choose another place");
    return pinning(image_, plan, {image_.buffers[buffers.front()].set});
}

Landing Landings::as_placed(KernelId kernel) const {
    std::vector<BufferId> buffers;
    for (const BufferSet& set : image_.sets) {
        if (std::ranges::count(set.users, kernel) > 0)
            buffers.insert(buffers.end(), set.buffers.begin(), set.buffers.end());
    }
    Landing landing{image_.tile_of(kernel)};
    predict(buffers, MemoryPlan::as_placed(image_), landing);
    return landing;
}

}  // namespace aiestall
