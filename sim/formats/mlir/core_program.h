#pragma once

#include "sim/formats/mlir/external_functions.h"

namespace aiestall::mlir {

/// Writes the steps and the kernels of a core from what its body does. Each external function is a
/// kernel, and so is each stretch of inline code. The core has its rings already.
void write_core_program(Chip& chip, CoreId core, const Trail& trail, RingId stack,
                        ExternalFunctions& functions);

}  // namespace aiestall::mlir
