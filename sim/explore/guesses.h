#pragma once

#include "models/base/image.h"
#include "sim/design/diagnostics.h"
#include "sim/engine/outcome.h"

namespace aiestall {

/// A guess must never cause a deadlock. If `outcome` is one whose ring runs through a kernel with
/// an assumed program, this deepens the ring's full links and warns. Returns whether it did, and so
/// whether to simulate again.
bool relieve_guesses(Image& image, const Outcome& outcome, Diagnostics& diagnostics);

}  // namespace aiestall
