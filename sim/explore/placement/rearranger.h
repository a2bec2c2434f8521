#pragma once

#include "sim/explore/placement/pair_costs.h"
#include "sim/mapping/constraints/bank_rules.h"
#include "sim/mapping/edits.h"

namespace aiestall {

/// Changes a memory plan by taking a few buffer sets out and putting them back one by one, where
/// they cost least. That also works in a memory that is full, where no single buffer could move.
class Rearranger {
public:
    Rearranger(const Image& image, std::vector<BufferSetId> movable, std::uint64_t seed);

    /// A copy with chances of its own.
    [[nodiscard]] Rearranger seeded(std::uint64_t seed) const;

    /// Tries `steps` changes, and keeps those that raise the cheap cost by no more than a share
    /// `tolerance` of what the buffers concerned cost before.
    void improve(MemoryPlan& plan, std::size_t steps, double tolerance);
    /// One descent on the cheap cost, in stages, for as long as `goes_on` says.
    void anneal(
        MemoryPlan& plan, const std::function<bool()>& goes_on = [] { return true; });
    /// The opposite of `improve`: it seeks the costliest plan that keeps to the constraints.
    void spoil(MemoryPlan& plan, std::size_t steps);
    /// Makes one change that keeps to the constraints, whatever it costs.
    void shake(MemoryPlan& plan);
    /// Puts a set back where the Image has it. Returns whether it had moved, and there was room.
    bool move_back(MemoryPlan& plan, BufferSetId set) const;

    [[nodiscard]] bool has_moved(const MemoryPlan& plan, BufferId buffer) const;
    [[nodiscard]] const PairCosts& costs() const { return costs_; }

private:
    [[nodiscard]] std::size_t pick(std::size_t count);
    [[nodiscard]] double cost_of(const MemoryPlan& plan, BufferId buffer) const;
    [[nodiscard]] std::vector<Bytes> free_addresses(const MemoryPlan& plan, BufferId buffer,
                                                    Tile tile) const;
    [[nodiscard]] std::vector<BufferSetId> choose_sets(const MemoryPlan& plan, BufferSetId first,
                                                       Tile target);
    std::optional<double> put(MemoryPlan& plan, BufferId buffer, Tile tile, bool at_random);
    bool change(MemoryPlan& plan, std::optional<double> tolerance);

    const Image& image_;
    PairCosts costs_;
    BankRules rules_;
    std::vector<BufferSetId> movable_;  // Sorted.
    std::uint64_t random_;
    bool spoils_ = false;
};

/// The edits that hold `sets` where `plan` has them.
[[nodiscard]] Edits pinning(const Image& image, const MemoryPlan& plan,
                            const std::vector<BufferSetId>& sets);

}  // namespace aiestall
