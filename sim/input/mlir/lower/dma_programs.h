#pragma once

#include "sim/input/mlir/lower/flows.h"

namespace aiestall::mlir {

/// Whether `op` is an `aie.mem`, an `aie.memtile_dma` or an `aie.shim_dma`.
[[nodiscard]] bool is_dma_program(const Op& op);
/// If it is, reads its channels' tasks.
bool read_dma_program(ImageBuilder& builder, Flows& flows, const Op& op);

}  // namespace aiestall::mlir
