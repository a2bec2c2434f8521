#pragma once

#include "models/base/image.h"

#include "sim/support/diagnostics.h"

namespace aiestall {

/// Gives every buffer a tile and an address, within its requested place. It picks only tiles with
/// locks and DMA channels to spare, and reports each buffer for which it finds none.
void allocate(Image& image, Diagnostics& diagnostics);

}  // namespace aiestall
