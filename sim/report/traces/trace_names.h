#pragma once

#include <map>
#include <string>

#include "sim/analysis/records/trace_feed.h"

namespace aiestall {

// How every trace names what it shows.

/// `core`, or a channel such as `S2MM0`.
[[nodiscard]] std::string lane_name(const Image& image, AgentId agent);
/// The kernels of a core, or the port that a channel serves; in MLIR, its FIFO or flow.
[[nodiscard]] std::string lane_subject(const Image& image, AgentId agent);
/// Such as "memory stall" for a core, and "lost bank" for a channel. Only a core's end in "stall".
[[nodiscard]] const char* activity_name(AgentId agent, CoreState state);
/// With control characters as spaces, so that a name cannot break a line or steer a terminal.
[[nodiscard]] std::string on_one_line(std::string text);

/// The physical banks of one memory that were asked for in a cycle, and those that refused someone.
struct BankUse {
    BankMask asked = 0;
    BankMask contested = 0;
};

[[nodiscard]] std::map<Tile, BankUse> bank_use(const Image& image, const TracedCycle& traced);

}  // namespace aiestall
