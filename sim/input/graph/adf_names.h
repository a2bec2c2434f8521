#pragma once

#include <string>

#include "models/base/image.h"

namespace aiestall {

/// Whatever a name holds, it stays a name in C++.
[[nodiscard]] std::string as_code(std::string_view name);

/// Such as `location<buffer>`.
[[nodiscard]] const char* location_function(BufferSet::Kind kind);

}  // namespace aiestall
