#pragma once

#include <string>
#include <vector>

#include "models/base/ids.h"
#include "models/base/units.h"

namespace aiestall {

/// A count of a DRAM's command clocks.
using DramClock = std::uint64_t;
using DdrAddress = std::uint64_t;

/// The bits of a byte address that make up each coordinate.
struct AddressMap {
    DdrAddress channel = 0;
    DdrAddress group = 0;
    DdrAddress bank = 0;
    DdrAddress row = 0;
    DdrAddress column = 0;
};

/// The least distances between commands, in clocks. "Long" ones hold within a bank group.
struct DramTiming {
    unsigned read_latency = 0;
    unsigned write_latency = 0;
    unsigned burst = 0;  ///< What a column command takes of the data bus.
    unsigned rcd = 0;
    unsigned rp = 0;
    unsigned rp_all = 0;
    unsigned ras = 0;
    unsigned rc = 0;
    unsigned ccd_short = 0;
    unsigned ccd_long = 0;
    unsigned ccd_masked = 0;  ///< From a write to a partial one in the same bank.
    unsigned rrd_short = 0;
    unsigned rrd_long = 0;
    unsigned faw = 0;
    unsigned ppd = 0;
    unsigned read_to_write = 0;
    unsigned write_to_read_short = 0;
    unsigned write_to_read_long = 0;
    unsigned read_to_precharge = 0;
    unsigned write_to_precharge = 0;
    unsigned rfc = 0;
    unsigned refi = 0;
};

/// A controller with its DRAM. The files in configs/memories say where each figure comes from.
struct Memory {
    std::string name;
    unsigned tck_ps = 0;
    unsigned channels = 0;
    unsigned bank_groups = 0;
    unsigned banks_in_group = 0;
    unsigned rows = 0;
    unsigned row_bytes = 0;
    unsigned bus_bytes = 0;
    unsigned column_bytes = 0;  ///< What one read or write command moves.
    unsigned queue_entries = 0;
    unsigned starvation_limit = 0;
    AddressMap map;
    DramTiming timing;

    [[nodiscard]] DdrAddress capacity() const {
        return DdrAddress{channels} * bank_groups * banks_in_group * rows * row_bytes;
    }
    /// In bytes a nanosecond, which is GB/s.
    [[nodiscard]] double peak() const {
        return 1000.0 * channels * column_bytes / timing.burst / tck_ps;
    }
};

/// One of a device's controllers. Its memory is read only for a design that needs it.
struct Controller {
    std::string name;
    Memory memory;
};

/// One line of an address trace: a whole column.
struct TraceRequest {
    DdrAddress address = 0;
    DramClock not_before = 0;
    bool writes = false;
};

/// The network between the masters and the controllers.
struct NocShape {
    Frequency clock;
    unsigned flit_bytes = 0;
    unsigned chop_bytes = 0;
    unsigned read_buffer_bytes = 0;
    unsigned chops_in_flight = 0;  ///< In each direction.
    unsigned request_ns = 0;
    unsigned read_return_ns = 0;
    unsigned write_return_ns = 0;
    unsigned controller_ports = 0;
    unsigned default_interleave = 0;
    unsigned default_controllers = 1;  ///< A port that names none stripes over so many.
    unsigned range_alignment = 0;      ///< Of each GMIO's range whose address we choose.
    bool scatters_pages = false;  ///< An operating system decides where each page of a buffer lies.
};

inline constexpr DdrAddress kPageBytes = 4096;

/// What a GMIO or a traffic master reads or writes.
struct DdrTraffic {
    enum class Pattern : std::uint8_t { linear, random, stride };

    bool writes = false;
    std::vector<ControllerId> controllers;  ///< Stripes go to these in turn.
    DdrAddress interleave = 0;
    DdrAddress address = 0;  ///< In the striped space.
    DdrAddress span = 0;     ///< Addresses wrap after this many bytes.
    std::uint64_t bytes = 0;
    unsigned burst = 0;
    unsigned outstanding = 0;      ///< Bursts.
    bool is_address_open = false;  ///< We chose it, not the user.
    std::uint64_t page_seed = 0;   ///< Other than 0, it sends each page to a random place.
    /// Its turn among the ports wherever the NoC must break a tie; equal ones go by their ids.
    std::size_t rank = 0;
    // Traffic masters only.
    Pattern pattern = Pattern::linear;
    DdrAddress stride = 0;
    unsigned demand = 0;  ///< Bytes in each of its clocks.
    Picoseconds start_ps = 0;

    [[nodiscard]] ControllerId controller_at(DdrAddress striped) const {
        return controllers[striped / interleave % controllers.size()];
    }
    /// The address that its controller sees.
    [[nodiscard]] DdrAddress local(DdrAddress striped) const {
        return striped / interleave / controllers.size() * interleave + striped % interleave;
    }
};

}  // namespace aiestall
