#pragma once

#include "sim/input/mlir/lower/image_builder.h"

namespace aiestall::mlir {

/// Reads the tiles, buffers, locks, cores, functions and shim allocations of a device, wherever
/// they stand in it.
void read_declarations(ImageBuilder& builder, const Blocks& device);

[[nodiscard]] bool is_tile(const Op& op);
[[nodiscard]] bool is_declaration(const Op& op);

/// If `op` declares something or refers to it by name, gives its result a meaning in `scope`.
bool bind_declaration(const ImageBuilder& builder, const Op& op, Names& scope);

/// Gives each lock that has no number the lowest free one, and reports the tiles that lack locks.
void number_locks(ImageBuilder& builder);

}  // namespace aiestall::mlir
