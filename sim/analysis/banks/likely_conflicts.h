#pragma once

#include "sim/analysis/banks/self_conflicts.h"
#include "sim/analysis/result.h"

namespace aiestall {

/// A `bank_conflict` warning for each of the cores' own conflicts in `layout`, and for each pair of
/// buffers in a bank that could meet by way of a DMA, a neighbour or system memory. The likely cost
/// ranks them.
[[nodiscard]] std::vector<Diagnostic> likely_conflicts(const Image& image, const Forecast& foreseen,
                                                       const Result& layout);

}  // namespace aiestall
