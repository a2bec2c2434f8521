#pragma once

#include <functional>

#include "sim/engine/simulate.h"

namespace aiestall {

struct SearchOptions {
    std::vector<std::string> keep;   ///< Names, with `*`, of what stays where it is.
    bool moves_given_tiles = false;  ///< Of kernels, shared buffers and ios.
    bool pins_everything = false;    ///< The constraints that it exports hold every address.
    std::uint64_t seed = 1;
    std::uint64_t budget = 0;  ///< Simulations; 0 leaves it to the design's size.
    RunOptions run;
    /// Gets the simulations done and allowed, and returns whether to go on.
    std::function<bool(std::uint64_t, std::uint64_t)> on_progress;
};

}  // namespace aiestall
