#pragma once

#include "models/base/image.h"
#include "sim/analysis/result.h"

namespace aiestall {

/// Adds advice for saturation, imbalance, streams that thrash a DRAM bank, bursts of
/// one beat, and ports that only wait for the round trip.
void advise_on_ddr(const Image& image, Result& result);

}  // namespace aiestall
