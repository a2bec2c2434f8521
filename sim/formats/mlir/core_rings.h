#pragma once

#include "sim/formats/mlir/chip.h"

namespace aiestall::mlir {

/// The rings of one core's main program, each made at its first use.
class CoreRings {
public:
    CoreRings(Chip& chip, CoreId core) : chip_(chip), core_(core) {}

    /// The same ring for the same `port`.
    RingId of(LabelId port, bool writes, const std::vector<BufferId>& buffers) {
        RingId& id = rings_[port];
        if (id) return id;
        Ring ring{port, writes};
        for (const BufferId buffer : buffers) ring.regions.push_back(chip_.region_of(buffer));
        return id = chip_.image.cores[core_].program.rings.add(std::move(ring));
    }

    /// A ring of one buffer, which `op` uses.
    RingId of(BufferId id, const Op& op) {
        need_reach(id, op);
        const Buffer& buffer = chip_.image.buffers[id];
        return of(buffer.label, chip_.image.sets[buffer.set].read_channels > 0, {id});
    }

    void need_reach(BufferId id, const Op& op) {
        const Buffer& buffer = chip_.image.buffers[id];
        if (reached_.insert(id).second)
            chip_.need_reach(chip_.image.cores[core_].tile, true, buffer.tile, buffer.label, op);
    }

    /// The buffer that the ring starts with.
    [[nodiscard]] BufferId first_of(RingId ring) const {
        return chip_.image.regions[chip_.image.cores[core_].program.rings[ring].regions.front()]
            .buffer;
    }

private:
    Chip& chip_;
    CoreId core_;
    std::map<LabelId, RingId> rings_;
    std::set<BufferId> reached_;
};

}  // namespace aiestall::mlir
