#pragma once

#include <ostream>

#include "sim/analysis/result.h"

namespace aiestall {

/// The summary for a terminal. It fits a screen whatever the design's size, unless `in_full`.
void write_summary_text(std::ostream& out, const Result& result, bool in_full);

}  // namespace aiestall
