#pragma once

#include <map>
#include <set>

#include "models/base/image.h"
#include "sim/support/diagnostics.h"

namespace aiestall {

/// mlir-aie's ways of giving addresses; docs/mlir.md describes them.
enum class MlirScheme : std::uint8_t { mlir_default, bank_aware, sequential };

struct MlirAllocation {
    MlirScheme scheme = MlirScheme::mlir_default;
    std::map<Tile, MlirScheme> by_tile;
    bool aligns_buffers = true;
    std::set<BufferId> unaligned;

    // Among buffers of one size, the order in the lowered file decides.
    struct FifoBuffer {
        std::string fifo;
        bool is_consumers = false;
    };
    std::vector<std::string> fifos;  ///< In the order of their declarations.
    std::map<BufferId, FifoBuffer> fifo_buffers;
    bool puts_last_fifo_first = false;
    std::set<BufferId> among_tiles;  ///< The file's own that stand before its last `aie.tile`.
};

/// The size of what `mem_bank` counts in `tile`.
[[nodiscard]] Bytes mlir_bank_bytes(const Device& device, Tile tile);

/// What a buffer's address is a multiple of in `tile`.
[[nodiscard]] Bytes mlir_alignment(const Device& device, Tile tile);

/// The buffers of each tile that take room, in the order that the lowered file would have.
[[nodiscard]] std::map<Tile, std::vector<BufferId>> buffers_in_order(
    const Image& image, const MlirAllocation& allocation);

/// Gives each buffer an address in its tile, within its requested place. That address then is its
/// requested place, so that it stays when another buffer is moved. A tile that fails is reported,
/// and has only the addresses that were given.
void allocate_as_mlir_aie(Image& image, const MlirAllocation& allocation, Diagnostics& diagnostics);

}  // namespace aiestall
