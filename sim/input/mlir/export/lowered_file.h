#pragma once

#include "sim/input/mlir/export/lowering.h"
#include "sim/input/mlir/syntax/mlir_file.h"

namespace aiestall::mlir {

/// The operation that keeps us from writing the design with its addresses; null if there is none.
[[nodiscard]] const Op* obstacle_to_lowering(const Lowering& lowering, const Image& image);

/// `file` with its tiles placed, its object FIFOs lowered, and the addresses that `image` has.
/// All else stays byte for byte.
[[nodiscard]] std::string lowered_file(const MlirFile& file, const Lowering& lowering,
                                       const Image& image);

/// How aiecc builds the file of that name.
[[nodiscard]] std::string build_command(const Lowering& lowering, const std::string& name);

}  // namespace aiestall::mlir
