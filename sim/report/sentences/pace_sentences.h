#pragma once

#include <string>
#include <vector>

#include "sim/analysis/run.h"

namespace aiestall {

/// One of the lines that head a summary.
struct Headline {
    const char* title;
    std::string text;
};

/// The throughput, the period, the latency and the bottleneck, or why they are not known. A hang
/// has none.
[[nodiscard]] std::vector<Headline> headlines_of(const Run& run);

/// "3.933 us".
[[nodiscard]] std::string duration_text(const Result& result, double cycles);
/// As in `summary.json`.
[[nodiscard]] const char* steady_state_name(SteadyState state);

}  // namespace aiestall
