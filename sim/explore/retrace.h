#pragma once

#include "sim/analysis/records/trace_feed.h"
#include "sim/engine/simulate.h"

namespace aiestall {

/// Simulates again an Image whose run took `cycles`, for as long as any of the sinks wants. Runs
/// are deterministic, so the sinks see the very run that the results came from.
inline void retrace(const Image& image, Cycle cycles, const std::vector<TraceSink*>& sinks,
                    RunOptions options = {}) {
    TraceFeed feed(image, sinks);
    options.max_cycles = cycles;
    options.tracer = &feed;
    std::ignore = simulate(image, options);
    feed.finish(cycles);
}

}  // namespace aiestall
