#pragma once

#include "sim/formats/mlir/connections.h"

namespace aiestall::mlir {

/// If `op` is an `aie.mem`, an `aie.memtile_dma` or an `aie.shim_dma`, reads its channels' tasks.
bool read_dma_program(Chip& chip, Connections& connections, const Op& op);

/// Counts descriptors against those that `tile` has.
void take_descriptors(Chip& chip, Tile tile, std::size_t count, const Op& op);

}  // namespace aiestall::mlir
