#pragma once

#include "sim/input/front_end.h"
#include "sim/input/mlir/syntax/mlir_file.h"

namespace aiestall::mlir {

struct MlirDesign {
    MlirFile file;
    Image image;
    bool has_fifo_buffers = false;  ///< The file does not declare all of the Image's.
    bool has_moved_tiles = false;
};

/// Reads an mlir-aie design with its overlays, gives its buffers addresses and routes it. Bad input
/// is thrown. What does not fit the hardware is left in `diagnostics`, and the Image then cannot
/// run.
[[nodiscard]] MlirDesign read_mlir(const DesignSource& source, Diagnostics& diagnostics);

/// Only the overlays and the settings, as one tree. Throws if they, or the file's case, cannot be
/// parsed.
[[nodiscard]] Node read_overlays(const DesignSource& source, Diagnostics& diagnostics);

}  // namespace aiestall::mlir
