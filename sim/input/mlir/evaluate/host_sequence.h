#pragma once

#include "sim/input/mlir/lower/flows.h"

namespace aiestall::mlir {

/// Whether `op` is a runtime sequence, or a function that serves as one.
[[nodiscard]] bool is_host_sequence(const Op& op);

/// Adds the Image's first host. It must finish if it moves anything, and then ends by waiting for
/// all that it has queued.
void read_host_sequence(ImageBuilder& builder, Flows& flows, const Op& op);

}  // namespace aiestall::mlir
