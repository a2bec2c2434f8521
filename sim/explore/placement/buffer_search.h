#pragma once

#include "sim/explore/placement/judging.h"

namespace aiestall {

struct SearchedBuffers {
    Judged best;
    std::size_t stamped_groups = 0;
    bool has_nothing_to_go_on = false;
};

/// Moves the buffers of `given`, a run of `design` that finishes, until `effort` has counted
/// `until` simulations, the lower bound is reached, or nobody loses a cycle in a bank. The answer
/// is never worse than `given`.
[[nodiscard]] SearchedBuffers search_buffers(const FrontEnd& design, const Judged& given,
                                             SearchEffort& effort, std::uint64_t until);

}  // namespace aiestall
