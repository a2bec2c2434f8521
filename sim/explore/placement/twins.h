#pragma once

#include "sim/mapping/floorplan.h"

namespace aiestall {

/// Cores that do the same with the same buffers. A search places those of one, and copies that.
class Twins {
public:
    Twins(const Image& image, const std::vector<BufferSetId>& movable);

    /// The movable sets that are no copy of another.
    [[nodiscard]] const std::vector<BufferSetId>& originals() const { return originals_; }
    /// Gives each copy the address that its original has.
    void stamp(Floorplan& plan) const;

private:
    std::vector<BufferSetId> originals_;
    std::map<BufferId, BufferId> original_of_;
};

}  // namespace aiestall
