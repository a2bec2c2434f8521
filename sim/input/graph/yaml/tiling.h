#pragma once

#include "sim/input/graph/yaml/buffer_ports.h"

namespace aiestall {

/// A list of sizes or offsets, one for each dimension from the innermost.
[[nodiscard]] std::vector<std::int64_t> read_extents(const Node& node, const Scope& scope,
                                                     std::int64_t least);

/// The descriptors for ADF's `tiling_parameters` (UG1603, "Tiling Parameters Specification").
[[nodiscard]] std::vector<Descriptor> read_tiling(const Node& node, const TiledBuffer& buffer,
                                                  bool reads, const Scope& scope,
                                                  Diagnostics& diagnostics);

}  // namespace aiestall
