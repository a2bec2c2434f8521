#pragma once

#include "models/base/function.h"

namespace aiestall {

/// A port of a kernel or of a shared buffer, or an io. The port after a kernel's last is its system
/// memory, and the one after a shared buffer's last is the buffer itself.
struct Terminal {
    enum class Kind : std::uint8_t { kernel, io, shared };

    Kind kind = Kind::kernel;
    std::size_t node = 0;
    PortIndex port = 0;

    auto operator<=>(const Terminal&) const = default;
};

}  // namespace aiestall
