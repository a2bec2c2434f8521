#pragma once

#include "sim/mapping/routing/path_finder.h"

namespace aiestall {

/// Hands out the switches' FIFOs once all routes stand, so that a FIFO never changes another route.
class SwitchFifos {
public:
    SwitchFifos(const SwitchGrid& grid, const PathFinder& finder);

    /// Takes one FIFO that serves only `sink` of `route`: on its own branch, or else the nearest
    /// that spare links lead to and from. Returns that detour's length each way, if it found one.
    [[nodiscard]] std::optional<unsigned> take(const Route& route, std::size_t sink);

private:
    const SwitchGrid& grid_;
    std::vector<unsigned> free_fifos_;
    std::vector<unsigned> free_links_;
};

}  // namespace aiestall
