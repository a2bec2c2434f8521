#pragma once

#include "sim/input/mlir/lower/image_builder.h"

namespace aiestall::mlir {

/// The rings of one core's main program, each made at its first use.
class CoreRings {
public:
    CoreRings(ImageBuilder& builder, CoreId core) : builder_(builder), core_(core) {}

    /// The same ring for the same `port`.
    RingId of(LabelId port, bool writes, const std::vector<BufferId>& buffers) {
        RingId& id = rings_[port];
        if (id) return id;
        Ring ring{port, writes};
        for (const BufferId buffer : buffers) ring.regions.push_back(builder_.region_of(buffer));
        return id = builder_.image.cores[core_].program.rings.add(std::move(ring));
    }

    /// A ring of one buffer, which `op` uses.
    RingId of(BufferId id, const Op& op) {
        need_reach(id, op);
        const Buffer& buffer = builder_.image.buffers[id];
        return of(buffer.label, builder_.image.sets[buffer.set].read_channels > 0, {id});
    }

    void need_reach(BufferId id, const Op& op) {
        const Buffer& buffer = builder_.image.buffers[id];
        if (reached_.insert(id).second)
            builder_.need_reach(builder_.image.cores[core_].tile, true, buffer.tile, buffer.label,
                                op);
    }

    /// The buffer that the ring starts with.
    [[nodiscard]] BufferId first_of(RingId ring) const {
        return builder_.image
            .regions[builder_.image.cores[core_].program.rings[ring].regions.front()]
            .buffer;
    }

private:
    ImageBuilder& builder_;
    CoreId core_;
    std::map<LabelId, RingId> rings_;
    std::set<BufferId> reached_;
};

}  // namespace aiestall::mlir
