#pragma once

#include "sim/input/mlir/lower/object_fifos.h"

namespace aiestall::mlir {

/// How the operations of a device have become the parts of an Image.
struct Lowering {
    const Blocks* body = nullptr;
    Version version;
    std::map<const Op*, Tile> tiles;
    std::map<const Op*, BufferId> buffers;  ///< With each core's stack.
    bool has_moved_tiles = false;
    std::map<LockId, std::int64_t> lock_numbers;

    LoweredFifos fifos;
    std::vector<FifoEnd> fifo_ends;
    decltype(ImageBuilder::fifo_end_numbers) fifo_end_numbers;
};

}  // namespace aiestall::mlir
