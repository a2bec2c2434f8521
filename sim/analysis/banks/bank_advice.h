#pragma once

#include "models/base/image.h"
#include "sim/analysis/result.h"

namespace aiestall {

/// Adds advice for the costliest conflicts that stall a core and are no guess. The edits of each
/// piece work together with those of the pieces before it.
void advise_on_banks(const Image& image, Result& result);

}  // namespace aiestall
