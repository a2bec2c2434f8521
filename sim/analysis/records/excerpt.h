#pragma once

#include <optional>

#include "sim/analysis/records/trace_feed.h"
#include "sim/analysis/result.h"

namespace aiestall {

/// Keeps some cycles of a run in memory: whole ones, until a budget is spent.
class Excerpt final : public TraceSink {
public:
    struct Scope {
        CycleRange cycles;
        /// If set, only this memory's accesses and the lanes that reach it.
        std::optional<Tile> memory;
        std::size_t most_changes = ~std::size_t{0};
        std::size_t most_accesses = ~std::size_t{0};
    };

    Excerpt(const Image& image, const Scope& scope);

    [[nodiscard]] Cycle next_wanted(Cycle now) const override { return changes_.next_from(now); }
    [[nodiscard]] Cycle next_access(Cycle now) const override {
        return std::max(accesses_.next_from(now), next_wanted(now));
    }
    void take(const TracedCycle& traced) override;
    void finish(Cycle end) override;

    [[nodiscard]] const std::optional<Tile>& memory() const { return scope_.memory; }
    /// The cycles for which each list is complete.
    [[nodiscard]] CycleRange cycles_of_changes() const { return changes_; }
    [[nodiscard]] CycleRange cycles_of_accesses() const { return accesses_; }

    std::vector<StateChange> changes;
    std::vector<BankAccess> accesses;

private:
    [[nodiscard]] bool reaches_memory(AgentId agent) const;

    const Image& image_;
    Scope scope_;
    CycleRange changes_;
    CycleRange accesses_;
};

/// `length` cycles around the first time that a conflict cost anything, in its memory.
[[nodiscard]] Excerpt::Scope scope_around(const Conflict& conflict, Cycle length);

}  // namespace aiestall
