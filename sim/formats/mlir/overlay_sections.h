#pragma once

#include "sim/formats/mlir/chip.h"
#include "sim/formats/yaml/values.h"

// The sections of an overlay that refer to the things of an MLIR design. Each reports its bad
// entries.
namespace aiestall::mlir {

/// `release` becomes a host.
void read_releases(Chip& chip, const Node* section, const Scope& scope);
/// `place` moves the buffers that it names, once all have addresses, and leaves the rest alone.
void read_placements(Chip& chip, const Node* section, const Scope& scope);
void read_constraints(Chip& chip, const Node* section, const Scope& scope);

}  // namespace aiestall::mlir
