#pragma once

#include "sim/analysis/run.h"
#include "sim/support/json_writer.h"

namespace aiestall {

/// Writes a list with a row for each headline figure of `run`, as text, and for how it differs from
/// that of `base`, if there is one.
void write_figures(JsonWriter& json, const Run& run, const Run* base);

/// And what would make them known; empty if they are known, or if the run has not finished.
[[nodiscard]] std::string why_figures_are_unknown(const Result& result);

}  // namespace aiestall
