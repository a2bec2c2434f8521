#pragma once

#include "sim/input/mlir/evaluate/compiled_kernels.h"

namespace aiestall::mlir {

/// Evaluates each core's body into its main program and its kernels.
void read_cores(ImageBuilder& builder, CompiledDesign& design);

}  // namespace aiestall::mlir
