#pragma once

#include "models/base/image.h"
#include "sim/support/diagnostics.h"

namespace aiestall {

/// Leaves one pass of each loop of a million or more that uses no lock and no stream. Such a loop
/// can neither cause nor end a hang, but keeps the run from ever standing still. Returns a warning
/// for each core that had one.
[[nodiscard]] std::vector<Diagnostic> cut_free_loops(Image& image);

}  // namespace aiestall
