#pragma once

#include <ostream>

#include "sim/analysis/records/excerpt.h"

namespace aiestall {

/// What a timeline shows: the start of `window`, or else the costliest conflict, the last cycles of
/// a hang, or the middle of the run.
[[nodiscard]] Excerpt::Scope timeline_scope(const Result& result,
                                            const std::optional<CycleRange>& window);

/// A character for each cycle, and a row for each core, DMA channel and physical bank that did
/// anything. Unless `in_full`, only the tiles that stall most.
void write_timeline(std::ostream& out, const Image& image, const Excerpt& excerpt, bool in_full);

}  // namespace aiestall
