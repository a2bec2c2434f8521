#pragma once

#include <array>
#include <cmath>

#include "sim/analysis/result.h"
#include "sim/support/wording.h"

// Numbers and words that every report spells alike.
namespace aiestall {

[[nodiscard]] inline double percent(std::uint64_t part, std::uint64_t whole) {
    return whole == 0 ? 0 : 100 * static_cast<double>(part) / static_cast<double>(whole);
}

/// "1,024", or "137.5".
[[nodiscard]] inline std::string decimal(double value) {
    const auto tenths = static_cast<std::uint64_t>(std::llround(value * 10));
    return grouped(tenths / 10) + (tenths % 10 == 0 ? "" : '.' + std::to_string(tenths % 10));
}

/// To three decimals.
[[nodiscard]] inline double rounded(double value) { return std::round(value * 1000) / 1000; }

[[nodiscard]] inline const char* state_name(CoreState state) {
    return std::array{"executing", "wrapper", "memory", "stream", "cascade", "lock", "done"}
        [static_cast<std::size_t>(state)];
}

[[nodiscard]] inline const char* source_name(ProgramSource source) {
    return std::array{"overlay", "compiled", "library",
                      "assumed"}[static_cast<std::size_t>(source)];
}

[[nodiscard]] inline const char* certainty_name(Certainty certainty) {
    return std::array{"exact", "estimate", "unknown"}[static_cast<std::size_t>(certainty)];
}

[[nodiscard]] inline const char* status_name(Status status) {
    return std::array{"finished", "deadlock", "cycle_limit"}[static_cast<std::size_t>(status)];
}

}  // namespace aiestall
