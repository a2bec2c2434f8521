#pragma once

#include "sim/analysis/records/trace_feed.h"
#include "sim/analysis/run.h"
#include "sim/engine/simulate.h"
#include "sim/input/front_end.h"

namespace aiestall {

/// Simulates and analyses a design, and holds it against its constraints. Throws if it is illegal.
/// The period and the bottleneck are this run's own, and only a hang has advice.
[[nodiscard]] Run evaluate(Build built, const RunOptions& options);
/// The same for a `run` that has only its Image and language. `simulate_once` may be called several
/// times.
void evaluate(Run& run, Diagnostics diagnostics, const std::function<Outcome()>& simulate_once);

/// The second half of that, for a `run` that has its outcome too.
void conclude(Run& run, const Diagnostics& diagnostics);

/// All that `aiestall run` finds: that, with the steady state and the ranked advice.
[[nodiscard]] Run run_and_assess(const FrontEnd& design, const RunOptions& options);

/// The first error that `work` throws, in a line; empty if it throws none.
[[nodiscard]] std::string fault_in(const std::function<void()>& work);
/// What `make` returns, with any fault of its own in the answer.
[[nodiscard]] Variant try_variant(std::string name, const std::function<Run()>& make);

/// Simulates a run again, for as long as any of the sinks wants. Runs are deterministic, so the
/// sinks see the very run that the results came from.
void retrace(const Run& run, const std::vector<TraceSink*>& sinks, RunOptions options = {});

struct CheckOptions {
    bool strict = false;
    bool lists_programs = false;
};

/// Holds a design against its constraints, and foresees its conflicts, with no simulation. An
/// illegal placement is a finding here; any other fault is still thrown.
[[nodiscard]] CheckResult check(Build built, CheckOptions options);

}  // namespace aiestall
