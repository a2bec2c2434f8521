#pragma once

#include <functional>

#include "models/base/image.h"
#include "sim/engine/outcome.h"
#include "sim/support/diagnostics.h"

namespace aiestall {

/// Calls `run`, which simulates `image`, and returns its outcome. Two things must not decide
/// whether a design hangs, so it changes `image`, warns and runs again where they would:
/// - a guess: while a ring of waits runs through a kernel with an assumed program, the ring's full
/// links are deepened;
/// - a long loop that uses no lock and no stream, and so keeps the run from ever standing still: if
/// the design hangs with one pass of it, or would never end, one pass is all that it gets.
[[nodiscard]] Outcome run_relieving_guesses(Image& image, Diagnostics& diagnostics,
                                            const std::function<Outcome()>& run);

}  // namespace aiestall
