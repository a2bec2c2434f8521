#pragma once

#include "sim/formats/mlir/compiled_kernels.h"

namespace aiestall::mlir {

/// Evaluates each core's body into its main program and its kernels.
void read_cores(Chip& chip, CompiledDesign& design);

}  // namespace aiestall::mlir
