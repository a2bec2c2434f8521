#pragma once

#include <optional>

#include "models/base/units.h"

// From AIE-ML on, a core numbers the memories in its reach south, west, north and its own, for
// addresses and for locks alike (AM020, "AIE-ML Memory Module").
namespace aiestall::assembly {

inline constexpr unsigned kWindows = 4;
inline constexpr unsigned kOwnWindow = 3;
inline constexpr std::uint32_t kWindowBytes = 0x10000;
inline constexpr unsigned kLocksOfAWindow = 16;

[[nodiscard]] constexpr std::uint32_t window_address(unsigned window) {
    return (4 + window) * kWindowBytes;
}

[[nodiscard]] constexpr Tile memory_in_window(Tile core, unsigned window) {
    return {core.column - (window == 1 ? 1 : 0), core.row + (window == 0   ? -1
                                                             : window == 2 ? 1
                                                                           : 0)};
}

/// Nothing if the memory is out of the core's reach.
[[nodiscard]] inline std::optional<unsigned> window_of(Tile core, Tile memory) {
    for (unsigned window = 0; window < kWindows; ++window) {
        if (memory_in_window(core, window) == memory) return window;
    }
    return {};
}

}  // namespace aiestall::assembly
