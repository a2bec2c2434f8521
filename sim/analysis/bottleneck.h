#pragma once

#include "models/base/peers.h"
#include "sim/analysis/result.h"

namespace aiestall {

/// Names the bottleneck, and adds advice if it is not a kernel. From the last agent to finish it
/// follows each agent's largest wait to the peer; the bottleneck is the one there that waits least.
void explain_bottleneck(const Image& image, const Outcome& outcome, const Peers& peers,
                        Result& result);

}  // namespace aiestall
