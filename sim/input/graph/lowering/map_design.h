#pragma once

#include "models/base/image.h"
#include "sim/input/graph/design.h"
#include "sim/support/diagnostics.h"

namespace aiestall {

/// Turns a design into what would be loaded into the chip. Throws with all of `diagnostics` if it
/// has no legal placement; warnings stay there.
[[nodiscard]] Image map_design(const Design& design, Diagnostics& diagnostics);

/// The same, but it only reports: after an error the Image is left as far as it had got.
[[nodiscard]] Image map_as_far_as_legal(const Design& design, Diagnostics& diagnostics);

}  // namespace aiestall
