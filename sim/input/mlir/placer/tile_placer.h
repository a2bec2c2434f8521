#pragma once

#include "sim/input/mlir/lower/image_builder.h"

namespace aiestall::mlir {

/// Gives each `aie.logical_tile` of `device` the tile that mlir-aie's default placer, the
/// sequential one, does. Throws if there is none for one of them.
void place_logical_tiles(ImageBuilder& builder, const Blocks& device);

}  // namespace aiestall::mlir
