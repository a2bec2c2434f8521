#pragma once

#include "sim/input/common/entries.h"
#include "sim/input/graph/design.h"

namespace aiestall {

// These fill in the rest of an io whose name and direction are known.
void read_gmio(const Entry& entry, const Device& device, IoNode& io, Diagnostics& diagnostics);
void read_ddr_master(const Entry& entry, const Device& device, IoNode& io,
                     Diagnostics& diagnostics);

}  // namespace aiestall
