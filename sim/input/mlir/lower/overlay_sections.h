#pragma once

#include "sim/input/common/values.h"
#include "sim/input/mlir/lower/image_builder.h"

// The sections of an overlay that refer to the things of an MLIR design. Each reports its bad
// entries.
namespace aiestall::mlir {

/// `release` becomes a host.
void read_releases(ImageBuilder& builder, const Node* section, const Scope& scope);
/// `place` moves the buffers that it names, once all have addresses, and leaves the rest alone.
void read_placements(ImageBuilder& builder, const Node* section, const Scope& scope);
void read_constraints(ImageBuilder& builder, const Node* section, const Scope& scope);

}  // namespace aiestall::mlir
