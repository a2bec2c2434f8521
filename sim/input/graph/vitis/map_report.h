#pragma once

#include "sim/support/tree.h"

namespace aiestall {

/// Translates `Map_Report.csv` into the tree of a partial design, which has no device yet.
[[nodiscard]] Node read_map_report(const std::filesystem::path& path, Diagnostics& diagnostics);

}  // namespace aiestall
