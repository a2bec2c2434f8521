#pragma once

#include "sim/input/mlir/lower/flows.h"

namespace aiestall::mlir {

/// If `op` is an `aie.mem`, an `aie.memtile_dma` or an `aie.shim_dma`, reads its channels' tasks.
bool read_dma_program(ImageBuilder& builder, Flows& flows, const Op& op);

/// Counts descriptors against those that `tile` has.
void take_descriptors(ImageBuilder& builder, Tile tile, std::size_t count, const Op& op);

}  // namespace aiestall::mlir
