#pragma once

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
        const Wide cycle = divide_up<Wide>(Wide{edge} * cycles_, edges_);
        return cycle < kNever ? static_cast<Cycle>(cycle) : kNever - 1;
    }
    /// The first edge that takes effect in `cycle` or later.
    [[nodiscard]] std::uint64_t first_edge_from(Cycle cycle) const {
        return cycle == 0 ? 0 : static_cast<std::uint64_t>(Wide{cycle - 1} * edges_ / cycles_) + 1;
    }

private:
    std::uint64_t cycles_;  // This many array cycles last as long as `edges_` of the other clock.
    std::uint64_t edges_;
};

}  // namespace aiestall
