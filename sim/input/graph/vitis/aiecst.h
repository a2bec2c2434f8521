#pragma once

#include "sim/input/graph/design.h"
#include "sim/support/tree.h"

namespace aiestall {

struct TranslatedConstraints {
    Node overlay;
    std::vector<Node> constraints;  ///< Items of a design's `constraints`.
};

/// Translates a `.aiecst` for `design`. If it `moves` things, its locations go into the overlay;
/// otherwise they become constraints like its other members.
[[nodiscard]] TranslatedConstraints translate_aiecst(const Node& file, const Design& design,
                                                     bool moves, Diagnostics& diagnostics);

/// The members of a `.aiecst`, with repeated keys all kept. It reports the keys that do not belong.
[[nodiscard]] Node load_aiecst(const std::filesystem::path& path, Diagnostics& diagnostics);

}  // namespace aiestall
