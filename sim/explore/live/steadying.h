#pragma once

#include "sim/analysis/run.h"
#include "sim/input/front_end.h"

namespace aiestall {

/// Edits, and the design with them.
struct Steadied {
    Edits edits;
    Build build;
};

/// `edits`, and whatever else keeps the other buffers and kernels where `before` has them: the
/// allocator would otherwise answer one move with several of its own. The `loose` sets of `before`
/// may go anywhere, and lose their given places if those stand in the way; with
/// `may_shift_neighbours`, so do the others in their tiles. Throws if it is illegal.
[[nodiscard]] Steadied steadied(const FrontEnd& design, const Image& before, Edits edits,
                                const std::vector<BufferSetId>& loose = {},
                                bool may_shift_neighbours = false);

/// What makes of a design the one that `place` has found.
[[nodiscard]] Edits edits_of(const FoundPlacement& found);

}  // namespace aiestall
