#pragma once

#include "sim/analysis/result.h"
#include "sim/analysis/waits/wait_graph.h"

namespace aiestall {

/// Follows the waits at the run's end to where they close in a ring, or end at something that has
/// finished. Forks and the DMA of compute tiles are passed through.
[[nodiscard]] Deadlock explain_deadlock(const Waits& waits);

/// The cure as far as the waits alone tell it.
[[nodiscard]] Advice advise_on(const Deadlock& deadlock, bool fifos_may_help = true);

}  // namespace aiestall
