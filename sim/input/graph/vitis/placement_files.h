#pragma once

#include <string>

#include "models/base/image.h"

namespace aiestall {

// Where everything of `image` lies, for Vitis. `graph` names the graph of the kernels whose own
// names do not.
[[nodiscard]] std::string placement_as_aiecst(const Image& image, const std::string& graph);
[[nodiscard]] std::string placement_as_adf(const Image& image, const std::string& graph);

}  // namespace aiestall
