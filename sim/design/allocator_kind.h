#pragma once

#include <cstdint>

namespace aiestall {

enum class Allocator : std::uint8_t {
    spread,  ///< The largest first, each in the bank that it shares least.
    packed,  ///< From the bottom of memory, heedless of banks.
};

}  // namespace aiestall
