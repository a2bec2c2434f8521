#pragma once

#include "sim/design/design.h"
#include "sim/formats/yaml/fields.h"

namespace aiestall {

/// A net's `route` and `channels`, which say how a compiler has wired it.
void read_wiring(Fields& fields, const Device& device, std::vector<Net>& branches,
                 Diagnostics& diagnostics);

}  // namespace aiestall
