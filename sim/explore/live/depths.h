#pragma once

#include <functional>

#include "sim/mapping/edits.h"

namespace aiestall {

/// A FIFO or a buffer whose depth the user can set.
struct DepthKnob {
    std::string name;  ///< No two of a design have the same.
    const char* unit = "";
    Words depth = 0;
    Words least = 0;
    Words most = 0;
    Words step = 1;
    std::vector<Tile> tiles;        ///< Those that it has to do with.
    std::vector<BufferSetId> sets;  ///< Whose places may no longer fit afterwards.
    std::function<Edits(Words)> edits;
};

/// They refer to `image`.
[[nodiscard]] std::vector<DepthKnob> depth_knobs(const Image& image);

}  // namespace aiestall
