#pragma once

#include <map>

#include "sim/mapping/memory_plan.h"

namespace aiestall {

/// The stall cycles that two buffers are likely to cause by sharing a bank, from the programs'
/// access patterns.
class PairCosts {
public:
    explicit PairCosts(const Image& image);

    /// Of a placed buffer against the others in its tile.
    [[nodiscard]] double of(const MemoryPlan& plan, BufferId buffer) const;
    /// If all their buffers lay in one bank; with no `other`, against all.
    [[nodiscard]] double between(BufferSetId set, BufferSetId other = {}) const;
    /// The calls over which the cycles of that set are summed: the most of any kernel that uses it.
    [[nodiscard]] std::uint64_t calls_of(BufferSetId set) const;
    /// True if no two buffers could ever meet.
    [[nodiscard]] bool empty() const { return weights_.empty(); }

private:
    void add_own_conflicts();
    void add_rivals();
    void add(BufferId one, BufferId other, double cycles);

    const Image& image_;
    std::map<std::pair<BufferId, BufferId>, double> weights_;
    std::vector<std::uint64_t> calls_;  // By kernel.
};

}  // namespace aiestall
