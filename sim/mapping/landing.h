#pragma once

#include <string>
#include <vector>

#include "models/base/image.h"

namespace aiestall {

/// A place that the user might move something to, and what would come of it.
struct Landing {
    enum class Obstacle : std::uint8_t {
        none,
        fixed,         ///< Nothing about it can change.
        out_of_reach,  ///< `subject` is a kernel that would not reach it.
        no_resources,  ///< Locks, DMA channels or buffer descriptors.
        no_room,
        constraint,  ///< `subject` says which.
        refused,     ///< `subject` is the reason.
    };

    Tile tile;
    unsigned bank = 0;
    Obstacle obstacle = Obstacle::none;
    std::string subject;
    std::optional<double> stall_cycles;  ///< Predicted for a call; none if a program is assumed.
    std::vector<std::string> rivals;     ///< The buffers that it would meet.
    bool takes_other_halves = false;     ///< A DMA serves them all from one tile.
};

}  // namespace aiestall
