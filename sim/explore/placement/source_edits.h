#pragma once

#include "sim/input/front_end.h"

namespace aiestall {

/// For a design whose source cannot give addresses: up to `most` changes to it that are likely to
/// lessen the conflicts in `tile`, the most promising first.
[[nodiscard]] std::vector<Edits> promising_source_edits(const FrontEnd& design, const Image& image,
                                                        Tile tile, std::size_t most);

}  // namespace aiestall
