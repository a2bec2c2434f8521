#pragma once

#include "sim/analysis/result.h"
#include "sim/analysis/waits/wait_graph.h"

namespace aiestall {

struct Hang {
    Deadlock deadlock;
    Advice advice;
};

/// For an Image whose locks and descriptors the user wrote, where any of them may be the fault: it
/// lists every wait on the way to the cause, each with its line.
[[nodiscard]] Hang explain_hang(const Waits& waits);

/// Warns of a finished run in which a core or a DMA channel never got to work, or was left in the
/// middle of a transfer that has an end.
[[nodiscard]] std::vector<Diagnostic> find_unfinished_work(const Waits& waits);

}  // namespace aiestall
