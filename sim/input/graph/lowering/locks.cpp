#include <algorithm>

#include "sim/input/graph/lowering/lowering.h"

namespace aiestall {
namespace {

/// A lock for each half, whose value says whether the half is full.
SetLocks binary_locks(Image& image, BufferSetId set, const std::vector<Tile>& halves) {
    std::vector<LockId> locks;
    locks.reserve(halves.size());
    for (const Tile tile : halves) locks.push_back(image.locks.add({tile, 0, set}));
    return {.writer = {{locks, 0}, {locks, 1}}, .reader = {{locks, 1}, {locks, 0}}};
}

/// One semaphore counts the free halves and one the full; halves in different tiles have two each.
SetLocks counting_locks(Image& image, BufferSetId set, std::vector<Tile> halves) {
    int initial = 1;
    if (std::ranges::count(halves, halves.front()) == std::ssize(halves)) {
        initial = static_cast<int>(halves.size());
        halves.resize(1);
    }
    std::vector<LockId> free;
    std::vector<LockId> full;
    for (const Tile tile : halves) {
        free.push_back(image.locks.add({tile, initial, set}));
        full.push_back(image.locks.add({tile, 0, set}));
    }
    return {.writer = {{free, 1}, {full, 1}}, .reader = {{full, 1}, {free, 1}}};
}

}  // namespace

void lower_locks(Lowering& lowering) {
    Image& image = lowering.image;
    for (const BufferSetId id : image.sets.ids()) {
        const BufferSet& set = image.sets[id];
        if (!set.locked) continue;
        std::vector<Tile> halves;
        halves.reserve(set.buffers.size());
        for (const BufferId buffer : set.buffers) halves.push_back(image.buffers[buffer].tile);
        LockId written;
        if (set.kind == BufferSet::Kind::rtp) {
            written = image.locks.add({halves.back(), 0, id});
            halves.pop_back();
        }
        SetLocks& locks = lowering.locks[id];
        locks = image.device.lock_kind == LockKind::binary ? binary_locks(image, id, halves)
                                                           : counting_locks(image, id, halves);
        locks.written = written;
    }
    for (std::size_t node = 0; node < lowering.design.shared_buffers.size(); ++node)
        lower_shared_locks(lowering, node);
}

}  // namespace aiestall
