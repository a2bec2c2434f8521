#pragma once

#include "sim/analysis/result.h"
#include "sim/analysis/waits/wait_graph.h"

namespace aiestall {

/// Adds to the causes each packet flow that kept others waiting at an arbiter, and advises on the
/// worst if it matters.
void add_packet_blocking(const Waits& waits, Result& result);

}  // namespace aiestall
