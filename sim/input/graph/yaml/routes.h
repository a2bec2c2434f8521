#pragma once

#include "sim/input/common/fields.h"
#include "sim/input/graph/design.h"

namespace aiestall {

/// A net's `route` and `channels`, which say how a compiler has wired it.
void read_wiring(Fields& fields, const Device& device, std::vector<Net>& branches,
                 Diagnostics& diagnostics);

}  // namespace aiestall
