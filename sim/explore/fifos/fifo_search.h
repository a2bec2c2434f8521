#pragma once

#include "sim/explore/fifos/fifo_trials.h"

namespace aiestall {

/// Depths with which the design finishes, and from which none can lose a step without a deadlock;
/// nothing if no depths that fit end it. It deepens the shallowest full FIFO of each deadlock in
/// turn (Parks, "Bounded Scheduling of Process Networks", 1995), then takes back what it can, down
/// to `floor`.
[[nodiscard]] std::optional<Depths> least_depths_to_finish(FifoTrials& trials, const Depths& floor);

/// The least depths, from `minimum` up, that come within half a percent of the period that
/// unbounded FIFOs would give, or as near to it as real ones can.
[[nodiscard]] Depths least_depths_for_throughput(FifoTrials& trials, const Depths& minimum);

}  // namespace aiestall
