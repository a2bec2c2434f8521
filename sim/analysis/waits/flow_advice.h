#pragma once

#include "sim/analysis/waits/bottleneck.h"

namespace aiestall {

/// What would relieve the bottleneck, after UG1076's "Cascade Stall Analysis" and UG1315's rules on
/// stream and lock stalls. Nothing where there is nothing to say beyond "do less".
[[nodiscard]] std::optional<Advice> advise_on_flow(const RootCause& cause, const Waits& waits,
                                                   const Result& result);

}  // namespace aiestall
