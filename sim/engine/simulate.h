#pragma once

#include <functional>
#include <memory>

#include "models/base/image.h"
#include "models/base/probe.h"
#include "models/base/tracer.h"
#include "sim/engine/outcome.h"

namespace aiestall {

inline constexpr Cycle kDefaultMaxCycles = 10'000'000'000;

class EarlierRuns;
class MemoryTarget;

struct Progress {
    Cycle cycles = 0;
    double share = 0;       ///< Of this run that is done, as far as can be told; else 0.
    bool is_trial = false;  ///< It is a run beside the user's own.
};

/// Summed over the islands.
struct Effort {
    Cycle skipped = 0;        ///< The cycles that were jumped over.
    std::uint64_t steps = 0;  ///< How often an agent was stepped.
    std::size_t islands_taken_over = 0;
};

struct RunOptions {
    Cycle max_cycles = kDefaultMaxCycles;
    Probe* probe = nullptr;
    /// Whether bundles and bank accesses that are known to repeat others may be left out. No result
    /// depends on that.
    bool skips = true;
    /// Nor on this, with which no core even runs ahead of the others, and every link moves word by
    /// word. It serves no probe or tracer.
    bool steps_every_agent = false;
    Effort* effort = nullptr;            ///< Gets what the run has cost.
    std::uint64_t max_steps = kEndless;  ///< It stops as at the cycle limit soon after so many.
    /// The run stops some time after the last cycle that it wants, and its Outcome is then of no
    /// use.
    Tracer* tracer = nullptr;
    /// Called every few thousand cycles. What it throws ends the run, and reaches the caller.
    std::function<void(const Progress&)> on_progress;
    /// Other than 0, it shuffles the order in which modules are built. No result depends on that.
    unsigned build_seed = 0;
    /// Builds another model in place of a DDRMC, as a module of the given name; or none.
    std::function<std::shared_ptr<MemoryTarget>(const char*, ControllerId)> make_memory;
    /// What a Project may spend beyond the run, on its steady state and on trying its bottleneck
    /// and its advice, in runs of the same size. With 0 it does none of that.
    std::uint64_t trial_runs = 3;
    /// The most threads, for such runs or for the islands of one; 0 is one for each processor. No
    /// result depends on that.
    std::uint64_t jobs = 0;
    /// If set, islands that an earlier run had just so are not run again.
    std::shared_ptr<EarlierRuns> earlier_runs;

    /// The same for a run beside the user's own, which nobody records and no other model joins.
    [[nodiscard]] RunOptions aside() const;
};

/// `jobs`, or for 0 the processors that this process may use: a job on a cluster has only some.
[[nodiscard]] std::size_t processors_for(std::uint64_t jobs);

/// Builds the modules of a routed and allocated Image, and runs them until the agents that must
/// finish have, nothing can move, or the limit is reached. It can be called any number of times,
/// from any thread.
[[nodiscard]] Outcome simulate(const Image& image, const RunOptions& options = {});

}  // namespace aiestall
