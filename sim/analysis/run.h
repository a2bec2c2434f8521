#pragma once

#include "models/base/image.h"
#include "sim/analysis/result.h"

namespace aiestall {

/// What was simulated, and what came of it.
struct Run {
    Image image;
    Result result;
};

/// One of several runs that are shown side by side.
struct Variant {
    std::string name;
    std::optional<Run> run;  ///< None if it could not be simulated.
    std::string fault;       ///< Why not, or why its result is no good.
};

/// Over all kernels.
[[nodiscard]] inline Cycle total_cycles(const Result& result, CoreState state) {
    Cycle total = 0;
    for (const KernelResult& kernel : result.kernels) total += kernel.counters.cycles[state];
    return total;
}

/// The first error among a run's findings, which is a broken constraint; none if all hold.
[[nodiscard]] inline const Diagnostic* first_breach(const Result& result) {
    for (const Diagnostic& finding : result.findings) {
        if (finding.severity == Severity::error) return &finding;
    }
    return nullptr;
}

}  // namespace aiestall
