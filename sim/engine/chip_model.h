#pragma once

#include <set>

#include "sim/engine/array_module.h"
#include "sim/engine/ddr_system.h"
#include "sim/engine/simulate.h"

namespace aiestall {

/// The modules of one run, in whichever SystemC kernel is current.
class ChipModel {
public:
    /// With `outside`, the PLIOs that it lists are left to the caller, and nothing runs ahead of
    /// SystemC's time by itself.
    ChipModel(const Image& image, const RunOptions& options,
              const std::optional<std::set<IoPortId>>& outside = {});

    [[nodiscard]] ClockDomain& clock() { return clock_; }
    [[nodiscard]] ArrayModule& array() { return array_; }
    [[nodiscard]] const Context& coupled() const { return coupled_; }
    [[nodiscard]] IslandMap map() const { return islands_.map(clock_); }

    /// Their counters stay those of cycle 0.
    void leave_out(const KnownIslands& known);
    /// Call once, when nothing is left to do. If the run is cut short `at` a cycle, it is no hang.
    [[nodiscard]] RunRecord close(Cycle at = kNever);

private:
    std::optional<Watch> watch(Cycle now);

    const Image& image_;
    const RunOptions& options_;
    Cycle limit_;
    Cycle known_end_ = 0;
    Cycle next_progress_ = 0;
    ClockDomain clock_;
    Context coupled_;
    Islands islands_;
    ArrayModule array_;
    std::optional<DdrSystem> ddr_;
    std::vector<const Scheduler*> running_;
};

/// The record's outcome, with its conflicts.
[[nodiscard]] Outcome outcome_of(const RunRecord& record);

}  // namespace aiestall
