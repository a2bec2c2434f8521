#pragma once

#include "sim/explore/placement/judging.h"

namespace aiestall {

/// A large design's buffers, placed by searches on one group of each kind.
struct StampedLayout {
    Edits places;
    std::size_t groups = 0;
    PlacementRules rules;  ///< If they were asked for.
};

/// Nothing if `image`, which `design` has built, is not a few kinds of small groups that can be cut
/// out. The whole design is not simulated.
[[nodiscard]] std::optional<StampedLayout> search_groups(const FrontEnd& design, const Image& image,
                                                         bool finds_rules, SearchEffort& effort);

}  // namespace aiestall
