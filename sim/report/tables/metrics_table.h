#pragma once

#include <ostream>

#include "sim/analysis/result.h"

namespace aiestall {

/// The Performance Metrics table of Vitis Analyzer: a row for each tile that runs a kernel.
void write_metrics(std::ostream& out, const Result& result, const TileNotation* notation);

}  // namespace aiestall
