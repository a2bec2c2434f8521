#pragma once

#include <functional>
#include <span>

#include "models/base/ddr_counters.h"

namespace aiestall {

struct ReplayOutcome {
    DramClock clocks = 0;  ///< Up to the end of the last data.
    ControllerCounters counters;
};

/// Feeds one controller in order, a request a clock as far as it has room. `next_batch` gives the
/// trace piece by piece, and an empty piece at its end.
[[nodiscard]] ReplayOutcome replay(
    const Memory& memory, const std::function<std::span<const TraceRequest>()>& next_batch);

}  // namespace aiestall
