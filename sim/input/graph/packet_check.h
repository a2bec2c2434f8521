#pragma once

#include "sim/input/graph/design.h"
#include "sim/support/diagnostics.h"

namespace aiestall {

/// Reports the nets with a packet id whose packets would have no known size or no known route.
void check_packet_nets(const Design& design, Diagnostics& diagnostics);

}  // namespace aiestall
