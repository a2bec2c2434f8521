#pragma once

#include "sim/formats/mlir/compiled_kernels.h"

namespace aiestall::mlir {

/// Writes the steps and the kernels of a core from what its body does. Each external function is a
/// kernel, and so is each stretch of inline code. The core has its rings already.
void write_core_program(Chip& chip, CoreId core, const Trail& trail, RingId stack,
                        CompiledKernels& compiled, bool has_own_wrapper);

}  // namespace aiestall::mlir
