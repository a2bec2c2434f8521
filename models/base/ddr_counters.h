#pragma once

#include <map>

#include "models/base/dram.h"

namespace aiestall {

/// A controller's own counters, summed over its channels. Those of commands and clocks are the
/// hardware's (PG313, "Performance Monitoring").
struct ControllerCounters {
    std::uint64_t activates = 0;
    std::uint64_t reads = 0;
    std::uint64_t writes = 0;
    std::uint64_t precharges = 0;
    std::uint64_t precharge_alls = 0;
    std::uint64_t refreshes = 0;
    std::uint64_t turnarounds = 0;
    DramClock busy_clocks = 0;  ///< With a request queued or on the bus; the others are idle.
    std::uint64_t row_hits = 0;
    std::uint64_t read_bytes = 0;  ///< Those that were asked for; a command moves a whole column.
    std::uint64_t write_bytes = 0;
    DramClock read_latency_sum = 0;  ///< From entering the queue to the end of the data.
    /// By port: how often it had to open a row again that was closed for another port's sake.
    std::map<IoPortId, std::uint64_t> reopened_rows;
    bool is_outside =
        false;  ///< It is a model of the user's, of which only bytes and time are known.

    bool operator==(const ControllerCounters&) const = default;
};

/// What the NoC saw of one port.
struct NocCounters {
    std::uint64_t bursts = 0;
    std::uint64_t chops = 0;
    std::uint64_t bus_bytes = 0;  ///< The whole columns that its chops touch.
    // Sums over its chops, from entering the network to being back.
    Picoseconds round_trip_ps = 0;
    Picoseconds at_controller_ps = 0;
    Picoseconds longest_trip_ps = 0;
    std::map<ControllerId, std::uint64_t> bytes;

    bool operator==(const NocCounters&) const = default;
};

}  // namespace aiestall
