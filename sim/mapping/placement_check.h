#pragma once

#include "models/base/image.h"
#include "sim/support/diagnostics.h"

namespace aiestall {

/// Reports each requested place that no allocator could grant: `out_of_range`, `misaligned`,
/// `overlap` and `unreachable`.
void check_requested_places(const Image& image, Diagnostics& diagnostics);

/// Reports each tile that is asked for more `locks`, `channels` or `descriptors` than it has.
void check_capacity(const Image& image, Diagnostics& diagnostics);

}  // namespace aiestall
