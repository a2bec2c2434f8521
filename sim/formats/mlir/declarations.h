#pragma once

#include "sim/formats/mlir/chip.h"

namespace aiestall::mlir {

/// Reads the tiles, buffers, locks, cores, functions and shim allocations of a device, wherever
/// they stand in it.
void read_declarations(Chip& chip, const Blocks& device);

[[nodiscard]] bool is_declaration(const Op& op);

/// If `op` declares something or refers to it by name, gives its result a meaning in `scope`.
bool bind_declaration(const Chip& chip, const Op& op, Names& scope);

/// Gives each lock that has no number the lowest free one, and reports the tiles that lack locks.
void number_locks(Chip& chip);

}  // namespace aiestall::mlir
