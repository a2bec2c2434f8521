#pragma once

#include <set>

#include "sim/analysis/result.h"
#include "sim/mapping/constraints/bank_rules.h"
#include "sim/mapping/memory_plan.h"

namespace aiestall {

/// Finds moves that part buffers which met in a bank. Each move builds on those before it.
class BankSeparator {
public:
    BankSeparator(const Image& image, const std::vector<Conflict>& conflicts);

    /// The moves after which the halves of `sets` that could meet share no bank: none
    /// if an earlier move has seen to that, and nothing if there is no room.
    [[nodiscard]] std::optional<Edits> part(const std::vector<BufferSetId>& sets);

private:
    struct Move {
        BufferSetId set;
        std::vector<Spot> spots;
        std::uint64_t cost = 0;
    };

    [[nodiscard]] bool must_part(BufferId buffer, BufferId other) const;
    [[nodiscard]] bool meets_any(BufferSetId set, const std::vector<BufferSetId>& others) const;
    [[nodiscard]] std::optional<Move> best_move(BufferSetId set_id,
                                                const std::vector<BufferSetId>& from);
    void put(BufferSetId set, const std::vector<Spot>& spots);
    /// Adds the edit that holds `set` where the plan has it, and makes that its requested place.
    void write(BufferSetId set_id, Edits& edits);
    /// Pins each open set that the allocator would now shift into a bank with new company.
    void pin_drifters(Edits& edits);
    /// Adds the edits of the sets that had to leave the room which those of `edits` take.
    void repeat_evictions(std::set<BufferSetId> written, Edits& edits);
    void note_shared_bundles();

    Image image_;  ///< With the requested places that the edits so far express.
    const MemoryPlan given_;
    MemoryPlan plan_;
    BankRules rules_;
    std::set<std::pair<BufferId, BufferId>> met_;
    std::set<std::pair<BufferSetId, BufferSetId>> share_a_bundle_;
    std::set<BufferSetId> settled_;  ///< Named by earlier edits, so they stay where they are.
};

}  // namespace aiestall
