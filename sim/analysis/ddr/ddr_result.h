#pragma once

#include <string>
#include <vector>

#include "models/base/ddr_counters.h"

namespace aiestall {

struct ControllerResult {
    std::string name;
    std::string memory;  ///< Empty if the design uses no DDR.
    double peak_gb_per_s = 0;
    ControllerCounters counters;
    std::uint64_t bus_bytes = 0;
    DramClock idle_clocks = 0;      ///< Summed over its channels, as are the next.
    DramClock overhead_clocks = 0;  ///< Neither idle nor moving data.
    double percent_of_peak = 0;
    double busy_percent = 0;
    double row_hit_percent = 0;
    double mean_read_latency_ns = 0;
    std::vector<std::pair<std::string, std::uint64_t>> bytes_by_port;
};

/// What one controller made of an address trace.
struct ReplayResult {
    ControllerResult controller;
    DramClock clocks = 0;
    Picoseconds time = 0;
};

/// What holds a port's rate down.
enum class DdrLimit : std::uint8_t { demand, port, noc, dram };

/// A GMIO's or a traffic master's view. The percentages are those of Intel's FPGA profiler.
struct DdrPortResult {
    bool is_master = false;
    bool writes = false;
    std::vector<std::string> controllers;
    DdrAddress address = 0;
    double bandwidth_mb_per_s = 0;
    double stall_percent = 0;
    double occupancy_percent = 0;
    double efficiency_percent = 0;
    double mean_burst_beats = 0;
    unsigned max_burst_beats = 0;
    double mean_latency_ns = 0;
    double max_latency_ns = 0;
    DdrLimit limit = DdrLimit::demand;
    double controller_ns = 0;  ///< Of each round trip.
    std::uint64_t bytes_in_flight = 0;
    bool is_link_full = false;  ///< The NoC limits it by its rate, and not by its latency.
};

/// The figures of a controller that ran for `clocks`.
[[nodiscard]] ControllerResult describe_controller(const Controller& controller,
                                                   const ControllerCounters& counters,
                                                   DramClock clocks);

}  // namespace aiestall
