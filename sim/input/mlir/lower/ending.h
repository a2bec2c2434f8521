#pragma once

#include "models/base/image.h"

namespace aiestall::mlir {

/// Says when a run of `image` ends, and cuts it into iterations. MLIR has no such thing, so an
/// iteration is the least that repeats: an object or a task at each of the host's outputs, or else
/// an object of the core that has the fewest.
void set_ending(Image& image);

}  // namespace aiestall::mlir
