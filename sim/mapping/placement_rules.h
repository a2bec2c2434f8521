#pragma once

#include <map>
#include <vector>

#include "models/base/ids.h"

namespace aiestall {

/// What a compiler is to be told of a placement, beside the tiles of kernels and shared buffers.
struct PlacementRules {
    enum class Hold : std::uint8_t { address, bank, none };

    std::map<BufferSetId, Hold> holds;  ///< A set that is not listed is held by its addresses.
    std::vector<std::pair<BufferSetId, BufferSetId>> apart;  ///< In different banks.
    std::uint64_t placements_tried = 0;  ///< Others than the one that was found, which obey these.

    [[nodiscard]] Hold hold_of(BufferSetId set) const {
        const auto found = holds.find(set);
        return found != holds.end() ? found->second : Hold::address;
    }
};

}  // namespace aiestall
