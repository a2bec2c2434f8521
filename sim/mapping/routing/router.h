#pragma once

#include "models/base/image.h"
#include "sim/support/diagnostics.h"

namespace aiestall {

/// Gives each open PLIO a column, and each flow its links and junctions. If the switches cannot
/// carry them all, it reports the most congested one.
void route(Image& image, Diagnostics& diagnostics);

}  // namespace aiestall
