#pragma once

#include <optional>
#include <string>
#include <vector>

#include "models/base/counters.h"
#include "models/base/storage.h"

namespace aiestall {

/// A rectangle of tiles, corners included. For an io only its columns count.
struct Area {
    /// As the `high` row: whole columns, with their memory tiles.
    static constexpr int kAllRows = INT32_MAX;

    Tile low;
    Tile high;

    [[nodiscard]] bool has_column(int column) const {
        return low.column <= column && column <= high.column;
    }
    [[nodiscard]] bool has(Tile tile) const {
        return (tile.kind == low.kind || high.row == kAllRows) && has_column(tile.column) &&
               low.row <= tile.row && tile.row <= high.row;
    }
};

/// What a constraint asks, whatever it is about.
struct Rule {
    enum class Kind : std::uint8_t {
        apart,     ///< No two of them have a bank in common; one alone, none between its halves.
        together,  ///< Their pings lie in one bank, and so do their pongs.
        inside,
        outside,
        at,
        stamped,  ///< Pairs of kernels, all at the same distance.
        stall,
    };

    Kind kind = Kind::apart;
    Location where;
    std::string text;          ///< What it asks, for messages.
    bool same_halves = false;  ///< Only ping with ping counts, and pong with pong.
    bool warns_of_opposite_halves = false;
    bool is_within_bank = false;  ///< A buffer that is `at` a bank must end there too.
    bool exclusive =
        false;  ///< Nothing else may be in those banks, or no other kernel in those areas.
    std::vector<Area> areas;
    std::vector<RequestedPlace> locations;  ///< One for all halves, or one for each.
    std::optional<unsigned> channel;
    CoreState stall = CoreState::memory;
    double max_percent = 0;
};

struct Constraint {
    Rule rule;
    std::vector<BufferSetId> sets;
    std::vector<KernelId> kernels;
    std::vector<IoPortId> io_ports;
};

}  // namespace aiestall
