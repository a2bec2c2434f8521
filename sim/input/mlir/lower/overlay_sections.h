#pragma once

#include "sim/input/common/values.h"
#include "sim/input/mlir/lower/fifo_reader.h"
#include "sim/input/mlir/lower/image_builder.h"
#include "sim/input/mlir/lower/reallocation.h"

// The sections of an overlay that refer to the things of an MLIR design. Each reports its bad
// entries.
namespace aiestall::mlir {

/// `tiles` moves tiles of `device` with all that is in them. It comes before anything is read.
void read_tile_moves(ImageBuilder& builder, const Blocks& device, const Node* section,
                     const Scope& scope);

/// `fifos` gives object FIFOs other depths, before they are lowered.
void read_fifo_depths(ImageBuilder& builder, Fifos& fifos, const Node* section, const Scope& scope);

/// `release` becomes a host.
void read_releases(ImageBuilder& builder, const Node* section, const Scope& scope);
/// `order` and `cores` steer the allocator.
[[nodiscard]] std::vector<edit::Allocation> read_allocations(const Reallocation& known,
                                                             const Node* order, const Node* cores,
                                                             const Scope& scope,
                                                             Diagnostics& diagnostics);
/// `mlir_aie`: the date of the user's.
[[nodiscard]] Version read_version(const Node& node, const Scope& scope);
/// `place` moves the buffers that it names, once all have addresses, and leaves the rest alone.
void read_placements(ImageBuilder& builder, const Node* section, const Scope& scope);
void read_constraints(ImageBuilder& builder, const Node* section, const Scope& scope);

}  // namespace aiestall::mlir
