#pragma once

#include "models/base/peers.h"
#include "sim/analysis/result.h"

namespace aiestall {

/// Says who waits for whom, from the waits at the run's end.
void explain_deadlock(const Image& image, const Outcome& outcome, const Peers& peers,
                      Result& result);

}  // namespace aiestall
