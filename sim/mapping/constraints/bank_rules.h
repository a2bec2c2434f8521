#pragma once

#include "sim/mapping/memory_plan.h"

namespace aiestall {

/// An Image's constraints, as far as they concern buffers, held against a memory plan.
class BankRules {
public:
    struct Breach {
        ConstraintId constraint;
        BufferId buffer;
        BufferId other;              ///< If it takes two.
        bool is_only_noted = false;  ///< Opposite halves, where those merely get a warning.
    };

    explicit BankRules(const Image& image);

    /// What `buffer` breaks where it lies, given the others that are placed so far.
    [[nodiscard]] std::vector<Breach> breaches(const MemoryPlan& plan, BufferId buffer) const;
    [[nodiscard]] bool allows(const MemoryPlan& plan, BufferId buffer) const;
    /// In the order written.
    [[nodiscard]] const std::vector<ConstraintId>& of(BufferSetId set) const {
        return by_set_[set.index];
    }
    void set_aside(ConstraintId constraint, bool aside) { aside_[constraint.index] = aside; }

private:
    [[nodiscard]] bool applies(ConstraintId constraint, BufferSetId set) const;
    void check_neighbours(const MemoryPlan& plan, BufferId buffer,
                          std::vector<Breach>& found) const;

    const Image& image_;
    std::vector<std::vector<ConstraintId>> by_set_;
    std::vector<bool> aside_;
};

/// A buffer's position in its set.
[[nodiscard]] std::size_t half_of(const Image& image, BufferId buffer);
/// The location that an `at` rule gives that half, if any.
[[nodiscard]] const RequestedPlace* location_for(const Rule& rule, std::size_t half);
[[nodiscard]] bool admits(const Rule& rule, Tile tile);

}  // namespace aiestall
