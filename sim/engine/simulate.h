#pragma once

#include <functional>

#include "models/base/image.h"
#include "models/base/probe.h"
#include "models/base/tracer.h"
#include "sim/engine/outcome.h"

namespace aiestall {

inline constexpr Cycle kDefaultMaxCycles = 10'000'000'000;

class MemoryTarget;

struct Progress {
    Cycle cycles = 0;
    std::uint64_t iterations = 0;      ///< Those that every core has ended.
    std::uint64_t all_iterations = 0;  ///< 0 if they do not tell how far the run is.
};

/// Summed over the islands.
struct Effort {
    Cycle skipped = 0;        ///< The cycles that were jumped over.
    std::uint64_t steps = 0;  ///< How often an agent was stepped.
};

struct RunOptions {
    Cycle max_cycles = kDefaultMaxCycles;
    Probe* probe = nullptr;
    /// Whether islands may jump over periods. No result depends on that.
    bool skips = true;
    Effort* effort = nullptr;            ///< Gets what the run has cost.
    std::uint64_t max_steps = kEndless;  ///< It stops as at the cycle limit soon after so many.
    /// The run stops some time after the last cycle that it wants, and its Outcome is then of no
    /// use.
    Tracer* tracer = nullptr;
    std::function<void(const Progress&)> on_progress;
    /// Other than 0, it shuffles the order in which modules are built. No result depends on that.
    unsigned build_seed = 0;
    /// Builds another model in place of a DDRMC, as a module of the given name.
    std::function<std::unique_ptr<MemoryTarget>(const char*, ControllerId)> make_memory;
    /// What a Project may spend beyond the run, on its steady state and on trying its bottleneck
    /// and its advice, in runs of the same size. With 0 it does none of that.
    std::uint64_t trial_runs = 3;
};

/// Builds the modules of a routed and allocated Image, and runs them until the agents that must
/// finish have, nothing can move, or the limit is reached. It can be called any number of times,
/// but from one thread at a time: SystemC's kernel is global.
[[nodiscard]] Outcome simulate(const Image& image, const RunOptions& options = {});

}  // namespace aiestall
