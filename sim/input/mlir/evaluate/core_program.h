#pragma once

#include "sim/input/mlir/evaluate/compiled_kernels.h"

namespace aiestall::mlir {

/// Writes the steps and the kernels of a core from what its body does. Each external function is a
/// kernel, and so is each stretch of inline code. The core has its rings already.
void write_core_program(ImageBuilder& builder, CoreId core, const Effects& effects, RingId stack,
                        CompiledKernels& compiled, bool has_own_wrapper);

}  // namespace aiestall::mlir
