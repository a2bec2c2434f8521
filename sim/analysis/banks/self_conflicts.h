#pragma once

#include <map>

#include "models/base/image.h"
#include "sim/engine/outcome.h"

namespace aiestall {

/// What the programs alone say of a run.
struct Forecast {
    /// Has each kernel's calls, executing cycles and memory stalls, and the conflicts of each core
    /// with itself: exactly those of a simulation in which nothing else uses its banks.
    Outcome outcome;
    /// Each kernel's accesses to each logical bank of each buffer.
    std::map<std::tuple<BufferId, unsigned, KernelId>, std::uint64_t> accesses;
};

/// Walks the programs with no clock and no arbiters. A loop, or a sequence of calls, is walked only
/// until it repeats.
[[nodiscard]] Forecast forecast(const Image& image);

}  // namespace aiestall
