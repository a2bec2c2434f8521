#pragma once

#include <algorithm>
#include <numeric>

#include "models/base/units.h"

namespace aiestall {

/// Relates the edges of another clock to the array's cycles, exactly. Both have an edge at time 0.
class ClockRatio {
public:
    ClockRatio(Frequency array, Frequency other)
        : cycles_(array.hertz / std::gcd(array.hertz, other.hertz)),
          edges_(other.hertz / std::gcd(array.hertz, other.hertz)) {}

    /// The first array cycle that starts at or after `edge`.
    [[nodiscard]] Cycle cycle_of(std::uint64_t edge) const {
        return quotient(Wide{edge} * cycles_ + edges_ - 1, edges_);
    }
    /// The first edge that takes effect in `cycle` or later.
    [[nodiscard]] std::uint64_t first_edge_from(Cycle cycle) const {
        return cycle == 0 ? 0 : quotient(Wide{cycle - 1} * edges_, cycles_) + 1;
    }
    /// Two cycles with the same phase have the edges at the same distances.
    [[nodiscard]] Cycle phase_of(Cycle cycle) const { return cycle % cycles_; }

private:
    // A division of 128 bits is a slow call, and is seldom needed.
    static std::uint64_t quotient(Wide value, std::uint64_t divisor) {
        if (value >= kNever) return static_cast<Cycle>(std::min<Wide>(value / divisor, kNever - 1));
        return static_cast<std::uint64_t>(value) / divisor;
    }

    std::uint64_t cycles_;  // This many array cycles last as long as `edges_` of the other clock.
    std::uint64_t edges_;
};

}  // namespace aiestall
