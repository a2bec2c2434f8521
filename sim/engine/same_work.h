#pragma once

#include "models/base/image.h"

namespace aiestall {

/// Whether two Images give the engine the same work, but for the addresses of their buffers.
[[nodiscard]] bool differ_only_in_addresses(const Image& one, const Image& other);

}  // namespace aiestall
