#pragma once

#include "sim/input/mlir/evaluate/compiled_kernels.h"
#include "sim/input/mlir/evaluate/parameter_view.h"

namespace aiestall::mlir {

/// Evaluates each core's body into its main program and its kernels. Without `times` it may throw a
/// NeedsRewriteTimes.
void read_cores(ImageBuilder& builder, CompiledDesign& design, const RewriteTimes* times);

}  // namespace aiestall::mlir
