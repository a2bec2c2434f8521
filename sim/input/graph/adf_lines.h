#pragma once

#include "sim/mapping/edits.h"

namespace aiestall {

/// Lines for a graph's constructor that make `change`, which `image` has already. What has no
/// statement of its own comes as a comment.
[[nodiscard]] std::string adf_lines(const Image& image, const Edit& change);

}  // namespace aiestall
