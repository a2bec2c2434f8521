#pragma once

#include <array>
#include <optional>
#include <string>

#include "models/base/device.h"

namespace aiestall {

/// The stream switches of a device and what joins them. Switches are numbered row by row from the
/// shim up; a wire is the bundle of links that leaves one switch in one way.
class SwitchGrid {
public:
    using Switch = std::uint32_t;
    using Wire = std::uint32_t;
    enum Way : std::uint8_t { north, south, east, west, from_pl, to_pl, from_noc, to_noc };
    static constexpr unsigned kWays = 8;
    static constexpr std::array kDirections{north, south, east, west};

    explicit SwitchGrid(const Device& device) : device_(device) {}

    [[nodiscard]] Switch switches() const {
        return device_.columns * (1 + device_.memory_tile_rows + device_.rows);
    }
    [[nodiscard]] Switch of(Tile tile) const {
        return device_.level_of(tile) * device_.columns + tile.column;
    }
    [[nodiscard]] static Switch of_shim(int column) { return column; }
    [[nodiscard]] static Wire wire(Switch at, Way way) { return at * kWays + way; }
    [[nodiscard]] static Way opposite(Way direction) { return static_cast<Way>(direction ^ 1U); }

    /// The links of a wire; 0 where there is none.
    [[nodiscard]] unsigned capacity(Wire wire) const;
    /// Where a direction with any capacity leads.
    [[nodiscard]] Switch neighbour(Switch at, Way direction) const {
        return direction == north   ? at + device_.columns
               : direction == south ? at - device_.columns
               : direction == east  ? at + 1
                                    : at - 1;
    }
    [[nodiscard]] unsigned fifos(Switch at) const {
        return is_of_memory_tile(at) ? 0 : device_.switch_fifos;
    }
    /// As `tile_phrase` has it.
    [[nodiscard]] std::string describe(Switch at) const;

private:
    [[nodiscard]] unsigned row_of(Switch at) const { return at / device_.columns; }
    [[nodiscard]] bool is_of_memory_tile(Switch at) const {
        return row_of(at) > 0 && row_of(at) <= device_.memory_tile_rows;
    }

    const Device& device_;
};

}  // namespace aiestall
