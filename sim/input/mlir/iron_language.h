#pragma once

#include "sim/mapping/language.h"

namespace aiestall::mlir {

/// The keys of an overlay for MLIR, and the calls of IRON's Python.
[[nodiscard]] const Language& iron_language();

}  // namespace aiestall::mlir
