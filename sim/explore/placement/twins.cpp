#include "sim/explore/placement/twins.h"

#include <algorithm>
#include <set>

namespace aiestall {
namespace {

/// The buffers in the tile of `core`: in the order of its rings, and then the others.
std::vector<BufferId> buffers_by_use(const Image& image, const Core& core, const Floorplan& plan) {
    std::vector<BufferId> buffers;
    const auto add = [&](BufferId id) {
        if (image.buffers[id].tile == core.tile && std::ranges::count(buffers, id) == 0)
            buffers.push_back(id);
    };
    for (const Ring& ring : core.program.rings) {
        for (const RegionId region : ring.regions) add(image.regions[region].buffer);
    }
    std::ranges::for_each(plan.residents(core.tile), add);
    return buffers;
}

/// Equal for two cores that make the same calls on the same rings.
std::vector<std::int64_t> fingerprint_of(const Image& image, const Core& core) {
    std::vector<std::int64_t> words;
    for (const Step& step : core.program.steps) {
        words.push_back(static_cast<std::int64_t>(step.action.index()));
        if (const auto* loop = std::get_if<step::Loop>(&step.action))
            words.push_back(static_cast<std::int64_t>(loop->passes));
        const auto* call = std::get_if<step::Call>(&step.action);
        if (call == nullptr) continue;
        // Each core's compiled code is a Function of its own, if it was linked at other addresses.
        const Function& function = image.functions[image.kernels[step.kernel].function];
        words.push_back(static_cast<std::int64_t>(
            call->is_inline ? 0 : std::hash<std::string>{}(function.name)));
        words.push_back(std::ssize(function.code));
        for (const Binding& binding : call->ports)
            words.insert(words.end(), {binding.ring.index, binding.ahead});
    }
    return words;
}

}  // namespace

Twins::Twins(const Image& image, const std::vector<BufferSetId>& movable) {
    std::set<BufferSetId> free(movable.begin(), movable.end());
    std::set<BufferSetId> constrained;
    for (const Constraint& constraint : image.constraints)
        constrained.insert(constraint.sets.begin(), constraint.sets.end());
    const Floorplan plan = Floorplan::as_placed(image);
    std::map<std::vector<std::int64_t>, std::vector<BufferId>> firsts;
    for (const Core& core : image.cores) {
        const std::vector<BufferId> buffers = buffers_by_use(image, core, plan);
        std::vector<std::int64_t> words = fingerprint_of(image, core);
        bool is_alone = false;
        for (const BufferId id : buffers) {
            const Buffer& buffer = image.buffers[id];
            const BufferSet& set = image.sets[buffer.set];
            const bool moves = free.contains(buffer.set);
            is_alone =
                is_alone || (moves && (set.homes.size() > 1 || constrained.contains(buffer.set)));
            words.insert(words.end(),
                         {buffer.bytes, moves ? std::int64_t{-1} : buffer.address,
                          set.read_channels, set.write_channels, std::ssize(set.users)});
        }
        if (is_alone) continue;
        const auto [first, is_new] = firsts.try_emplace(std::move(words), buffers);
        for (std::size_t index = 0; index < buffers.size() && !is_new; ++index) {
            if (free.contains(image.buffers[buffers[index]].set))
                original_of_[buffers[index]] = first->second[index];
        }
    }
    for (const auto& copy : original_of_) free.erase(image.buffers[copy.first].set);
    originals_.assign(free.begin(), free.end());
}

void Twins::stamp(Floorplan& plan) const {
    for (const auto& [copy, original] : original_of_) {
        const Tile tile = plan.spot_of(copy)->tile;
        plan.vacate(copy);
        plan.occupy(copy, {tile, plan.spot_of(original)->address});
    }
}

}  // namespace aiestall
