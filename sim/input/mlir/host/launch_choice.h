#pragma once

#include "sim/input/mlir/host/sequence_walker.h"
#include "sim/mapping/configuration.h"

namespace aiestall::mlir {

/// What is simulated of a file that may have several devices and sequences.
struct LaunchChoice {
    const Blocks* module = nullptr;  ///< The design itself, if there is no device.
    Launch launch;
    Phase phase;
    std::vector<Configuration> configurations;  ///< If there are several, and none is chosen.
};

/// `select` is the overlay's, or null.
[[nodiscard]] LaunchChoice choose_launch(const Blocks& top, const Node* select,
                                         Arguments& arguments, std::uint64_t runs,
                                         const Scope& scope, Diagnostics& diagnostics);

}  // namespace aiestall::mlir
