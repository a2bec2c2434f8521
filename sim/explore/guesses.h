#pragma once

#include <functional>

#include "models/base/image.h"
#include "sim/engine/outcome.h"
#include "sim/support/diagnostics.h"

namespace aiestall {

/// Calls `run`, which simulates `image`, and returns its outcome. A guess must never cause a
/// deadlock: while a ring of waits runs through a kernel with an assumed program, this deepens the
/// ring's full links, warns, and runs again. A handwritten Image is first run with
/// `cut_free_loops`, and stays cut if it then hangs, or would otherwise never end.
[[nodiscard]] Outcome run_relieving_guesses(Image& image, Diagnostics& diagnostics,
                                            const std::function<Outcome()>& run);

}  // namespace aiestall
