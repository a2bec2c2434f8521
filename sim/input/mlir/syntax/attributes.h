#pragma once

#include "sim/input/mlir/syntax/syntax.h"

namespace aiestall::mlir {

/// Warns of each attribute that its operation does not have in any mlir-aie that we know. MLIR
/// takes any name, so a misspelt one is dropped there in silence, and a new one may matter.
void warn_of_unknown_attributes(const Blocks& region, Diagnostics& diagnostics);

}  // namespace aiestall::mlir
