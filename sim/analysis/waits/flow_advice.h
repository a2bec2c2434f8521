#pragma once

#include "sim/analysis/result.h"

namespace aiestall {

/// What would relieve the result's bottleneck, after UG1076's "Cascade Stall Analysis" and UG1315's
/// rules on stream and lock stalls. Nothing where there is nothing to say beyond "do less".
[[nodiscard]] std::vector<Advice> advise_on_flow(const WaitGraph& waits, const Result& result);

}  // namespace aiestall
