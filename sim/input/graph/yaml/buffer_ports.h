#pragma once

#include "sim/input/graph/yaml/sections.h"

namespace aiestall {

/// A shared or an external buffer, as its ports see it.
struct TiledBuffer {
    std::string name;
    std::uint64_t bytes = 0;
    std::optional<std::int64_t> element_bytes;
    std::vector<std::int64_t> dimensions;  ///< In elements, innermost first; empty if not given.
    // What its DMA can do.
    unsigned most_dimensions = 0;
    unsigned most_descriptors = 0;
    bool can_pad = false;
};

/// Its size, from `bytes`, or from `dimensions` and `type`.
[[nodiscard]] TiledBuffer read_buffer_shape(const Entry& entry, Fields& fields,
                                            std::int64_t most_bytes);

[[nodiscard]] std::vector<SharedPort> read_buffer_ports(const Node* ports,
                                                        const TiledBuffer& buffer,
                                                        const Scope& scope,
                                                        Diagnostics& diagnostics);

}  // namespace aiestall
