#pragma once

#include "sim/formats/mlir/external_functions.h"

namespace aiestall::mlir {

/// Evaluates each core's body into its main program and its kernels.
void read_cores(Chip& chip, ExternalFunctions& functions);

}  // namespace aiestall::mlir
