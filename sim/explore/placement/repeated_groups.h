#pragma once

#include <map>

#include "sim/mapping/memory_plan.h"

namespace aiestall {

/// Groups of cores that do the same with the same buffers. A search places those of one group, and
/// stamps that on the others. So that the stamps cannot meet, each group keeps to a territory: its
/// own tiles, and the free ones beside them that all of its kind have.
class RepeatedGroups {
public:
    struct Group {
        std::vector<CoreId> cores;
        std::vector<BufferSetId>
            sets;  ///< The movable ones; those of one kind are in the same order.
        Tile origin;
    };
    /// The first is the original.
    using Kind = std::vector<Group>;

    enum class Extent : std::uint8_t {
        memories,  ///< Cores that share a buffer are a group, and one that is unique is left alone.
        excerpts,  ///< Cascades join groups too, and every group keeps to a territory.
    };

    /// It finds none if the buffers do not fit the territories.
    RepeatedGroups(const Image& image, const std::vector<BufferSetId>& movable, Extent extent);

    [[nodiscard]] const std::vector<Kind>& kinds() const { return kinds_; }
    /// The movable sets that are no copy of another.
    [[nodiscard]] const std::vector<BufferSetId>& originals() const { return originals_; }
    /// That one, and then its copies.
    [[nodiscard]] std::vector<BufferSetId> copies_of(BufferSetId original) const;
    /// The Image with each set's homes cut down to where it may go now.
    [[nodiscard]] const Image& confined() const { return confined_; }
    /// A plan for that Image which keeps to the territories, as near to the given one as may be.
    [[nodiscard]] MemoryPlan start() const;
    /// Gives each copy the place that its original has.
    void stamp(MemoryPlan& plan) const;

private:
    void confine(const std::vector<BufferSetId>& movable);
    [[nodiscard]] bool find_start();

    Image confined_;
    std::vector<Kind> kinds_;
    std::vector<BufferSetId> originals_;
    std::vector<Spot> start_;
};

}  // namespace aiestall
