#include "sim/explore/live/landings.h"

#include <fmt/format.h>

#include <span>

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

bool Landings::put_in_best_bank(BufferId buffer, Tile tile, unsigned first_choice,
                                MemoryPlan& plan) const {
    const unsigned banks = image_.device.shape_of(tile).memory.logical_banks();
    std::optional<Bytes> best;
    std::pair<std::size_t, double> least;
    for (unsigned step = 0; step < banks; ++step) {
        const std::optional<Bytes> address =
            plan.fit_in_bank(buffer, tile, (first_choice + step) % banks);
        if (!address) continue;
        plan.occupy(buffer, {tile, *address});
        const std::pair cost(rules_.breaches(plan, buffer).size(), costs_.of(plan, buffer));
        plan.vacate(buffer);
        if (!best || cost < least) std::tie(best, least) = std::pair(address, cost);
    }
    if (best) plan.occupy(buffer, {tile, *best});
    return best.has_value();
}

Landing Landings::put(std::vector<BufferId>& buffers, Tile tile, unsigned bank,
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
    const bool changes_tile = std::ranges::any_of(
        buffers, [&](BufferId one) { return image_.buffers[one].tile != tile; });
    const bool takes_others = changes_tile && buffers.size() < set.buffers.size() && set.has_dma();
    if (takes_others)
        std::ranges::copy_if(set.buffers, std::back_inserter(buffers),
                             [carried = buffers.front()](BufferId one) { return one != carried; });
    const bool is_whole = buffers.size() == set.buffers.size();
    for (const BufferId buffer : buffers) plan.vacate(buffer);
    if (changes_tile && !(is_whole ? plan.can_serve(id, tile) : plan.can_lock_half(id, tile)))
        return {tile, bank, no_resources};
    const std::optional<Bytes> address = bank < image_.device.shape_of(tile).memory.logical_banks()
                                             ? plan.fit_in_bank(buffers.front(), tile, bank)
                                             : std::nullopt;
    if (!address) return {tile, bank, no_room};
    plan.occupy(buffers.front(), {tile, *address});
    for (const BufferId other : std::span(buffers).subspan(1)) {
        if (!put_in_best_bank(other, tile, bank + 1, plan))
            return {tile, bank, refused, "the tile has no room for " + image_.name(other)};
    }
    for (const BufferId buffer : buffers) {
        for (const BankRules::Breach& breach : rules_.breaches(plan, buffer)) {
            const Rule& rule = image_.constraints[breach.constraint].rule;
            if (!breach.is_only_noted) return {tile, bank, constraint, rule.text};
        }
    }
    return {.tile = tile, .bank = bank, .takes_other_halves = takes_others};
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
        for (const BufferId other : plan.residents(plan.spot_of(buffer)->tile)) {
            if (other == buffer || left == 0) continue;
            emptier.vacate(other);
            const double before = std::exchange(left, costs_.of(emptier, buffer));
            const std::uint64_t calls =
                std::max({costs_.calls_of(image_.buffers[buffer].set),
                          costs_.calls_of(image_.buffers[other].set), std::uint64_t{1}});
            *landing.stall_cycles += (before - left) / static_cast<double>(calls);
            if (left < before && std::ranges::count(landing.rivals, image_.name(other)) == 0)
                landing.rivals.push_back(image_.name(other));
        }
        plan.vacate(buffer);
    }
}

Landing Landings::of(const std::string& name, Tile tile, unsigned bank) const {
    std::vector<BufferId> buffers = buffers_named(name);
    MemoryPlan plan = MemoryPlan::as_placed(image_);
    Landing landing = put(buffers, tile, bank, plan);
    if (landing.obstacle == Landing::Obstacle::none) predict(buffers, std::move(plan), landing);
    return landing;
}

Edits Landings::move(const std::string& name, Tile tile, unsigned bank) const {
    std::vector<BufferId> buffers = buffers_named(name);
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
