#pragma once

#include <string>
#include <vector>

#include "sim/analysis/ddr/ddr_result.h"

namespace aiestall {

/// Replays an address trace on one controller of `memory`, a bundled name or a file, with
/// `settings` for its keys.
[[nodiscard]] ReplayResult replay_trace(const std::string& path, const std::string& memory,
                                        const std::vector<std::string>& settings);

}  // namespace aiestall
