#pragma once

#include "models/base/storage.h"
#include "sim/input/common/fields.h"

namespace aiestall {

/// `tile`, `bank`, `offset` and `address`. Without a `tile` it has `own_tile`, if there is one.
[[nodiscard]] RequestedPlace read_requested_place(Fields& fields, const Location& where,
                                                  const Device& device,
                                                  std::optional<Tile> own_tile);

[[nodiscard]] Tile read_memory_tile(const Node& node, const Scope& scope, const Device& device);

}  // namespace aiestall
