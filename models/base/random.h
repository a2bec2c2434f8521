#pragma once

#include <cstdint>

namespace aiestall {

/// SplitMix64. Its state is one word, so reseeding is free, and it is the same on every machine.
inline std::uint64_t next_random(std::uint64_t& state) {
    std::uint64_t value = state += 0x9E3779B97F4A7C15;
    value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9;
    value = (value ^ value >> 27) * 0x94D049BB133111EB;
    return value ^ value >> 31;
}

/// A quick hash of a list, one word at a time.
[[nodiscard]] inline std::uint64_t mixed(std::uint64_t hash, std::uint64_t word) {
    return ((hash ^ hash >> 29U) + word) * 0x9E3779B97F4A7C15U;
}

}  // namespace aiestall
