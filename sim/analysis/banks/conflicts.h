#pragma once

#include "models/base/image.h"
#include "sim/analysis/result.h"

namespace aiestall {

/// Sums the engine's counters by kernel, rival, bank and buffers. The costliest comes first.
[[nodiscard]] std::vector<Conflict> rank_conflicts(const Image& image, const Outcome& outcome);

}  // namespace aiestall
