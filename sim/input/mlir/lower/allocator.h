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
    std::set<BufferId> unaligned;
};

/// The size of what `mem_bank` counts in `tile`.
[[nodiscard]] Bytes mlir_bank_bytes(const Device& device, Tile tile);

/// Gives each buffer an address in its tile, within its requested place. That address then is its
/// requested place, so that it stays when another buffer is moved. A tile that fails is reported,
/// and has only the addresses that were given.
void allocate_as_mlir_aie(Image& image, const MlirAllocation& allocation, Diagnostics& diagnostics);

}  // namespace aiestall
