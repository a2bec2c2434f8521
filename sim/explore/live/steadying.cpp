#include "sim/explore/live/steadying.h"

#include <set>

#include "sim/explore/placement/judging.h"
#include "sim/explore/placement/rearranger.h"

namespace aiestall {
namespace {

Build legal_build(const FrontEnd& design, const Edits& edits) {
    Build built = design.build_to_run(edits);
    built.diagnostics.throw_if_errors();
    return built;
}

/// The edits that take back what has moved, unless it is among the `named`. Kernels come first,
/// since their buffers follow them.
Edits moves_back(const Image& before, const Image& after, const std::set<std::string>& named) {
    std::map<std::string, Tile> tiles;
    for (const KernelId id : after.kernels.ids()) tiles[after.name(id)] = after.tile_of(id);
    Edits edits;
    for (const KernelId id : before.kernels.ids()) {
        const auto now = tiles.find(before.name(id));
        if (now != tiles.end() && now->second != before.tile_of(id) && !named.contains(now->first))
            edits.emplace_back(edit::MoveKernel{now->first, before.tile_of(id)});
    }
    if (!edits.empty()) return edits;

    std::map<std::string, const Buffer*> buffers;
    for (const Buffer& buffer : after.buffers) buffers[after.name(buffer.label)] = &buffer;
    std::vector<BufferSetId> moved = movable_sets(before);
    std::erase_if(moved, [&](BufferSetId set) {
        return named.contains(before.name(set)) ||
               std::ranges::all_of(before.sets[set].buffers, [&](BufferId id) {
                   const auto now = buffers.find(before.name(id));
                   return now == buffers.end() ||
                          (now->second->tile == before.buffers[id].tile &&
                           now->second->address == before.buffers[id].address);
               });
    });
    return pinning(before, MemoryPlan::as_placed(before), moved);
}

/// The other sets that may move in the `loose` sets' tiles.
std::vector<BufferSetId> neighbours_of(const Image& image, const std::vector<BufferSetId>& loose) {
    const auto tile_of = [&](BufferSetId set) {
        return image.buffers[image.sets[set].buffers.front()].tile;
    };
    std::set<Tile> tiles;
    for (const BufferSetId set : loose) tiles.insert(tile_of(set));
    std::vector<BufferSetId> neighbours = movable_sets(image);
    std::erase_if(neighbours, [&](BufferSetId set) {
        return std::ranges::count(loose, set) > 0 || !tiles.contains(tile_of(set));
    });
    return neighbours;
}

}  // namespace

Steadied steadied(const FrontEnd& design, const Image& before, Edits edits,
                  const std::vector<BufferSetId>& loose, bool may_shift_neighbours) {
    constexpr int kMostRounds = 6;
    std::set<std::string> named;
    for (const Edit& change : edits) {
        if (const auto* place = std::get_if<edit::Place>(&change)) named.insert(place->memory);
        if (const auto* move = std::get_if<edit::MoveKernel>(&change)) named.insert(move->kernel);
    }
    for (const BufferSetId set : loose) named.insert(before.name(set));
    Steadied result{std::move(edits)};
    const auto is_legal = [&] {
        return Diagnostics().attempt([&] { result.build = legal_build(design, result.edits); });
    };
    // If the edits are illegal as they are, the places of the loose sets are given up; and then
    // those of their neighbours, which a deeper FIFO may need.
    if (!is_legal() && !(free_places(before, loose, result.edits) && is_legal())) {
        if (may_shift_neighbours) free_places(before, neighbours_of(before, loose), result.edits);
        result.build = legal_build(design, result.edits);
    }
    for (int round = 0; round < kMostRounds; ++round) {
        Edits more = result.edits;
        std::ranges::move(moves_back(before, result.build.image, named), std::back_inserter(more));
        if (more.size() == result.edits.size() || !Diagnostics().attempt([&] {
                result = {more, legal_build(design, more)};
            }))
            break;
    }
    return result;
}

Edits edits_of(const FoundPlacement& found) {
    const Image& image = found.after.image;
    Edits edits = found.floorplan;
    std::ranges::move(pinning(image, MemoryPlan::as_placed(image), movable_sets(image)),
                      std::back_inserter(edits));
    return edits;
}

}  // namespace aiestall
