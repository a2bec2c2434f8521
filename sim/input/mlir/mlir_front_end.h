#pragma once

#include "sim/input/front_end.h"

namespace aiestall::mlir {

/// For an `.mlir` file, or the folder of its build: locks, descriptors and cores' programs, written
/// out.
[[nodiscard]] std::unique_ptr<const FrontEnd> open_design(const DesignSource& source);

}  // namespace aiestall::mlir
