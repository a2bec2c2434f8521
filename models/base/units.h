#pragma once

#include <compare>
#include <cstdint>
#include <limits>

namespace aiestall {

/// A count of array clock cycles, or the number of one (the first is 0).
using Cycle = std::uint64_t;
using Picoseconds = std::uint64_t;
/// A size or an offset in a tile's memory.
using Bytes = std::uint32_t;
/// A count of 32-bit stream words.
using Words = std::uint64_t;

__extension__ using Wide = __int128;

inline constexpr Cycle kNever = std::numeric_limits<Cycle>::max();
/// A pass count that never runs out.
inline constexpr std::uint64_t kEndless = std::numeric_limits<std::uint64_t>::max();
inline constexpr Bytes kWordBytes = 4;

template <class T>
[[nodiscard]] constexpr T divide_up(T value, T divisor) {
    return (value + divisor - 1) / divisor;
}

template <class T>
[[nodiscard]] constexpr T round_up(T value, T multiple) {
    return divide_up(value, multiple) * multiple;
}

/// The remainder in [0, size), also for a negative value.
template <class T>
[[nodiscard]] constexpr T wrap(T value, T size) {
    const T rest = value % size;
    return rest < 0 ? rest + size : rest;
}

/// A language's own way of naming tiles, which counts all rows from the shim's.
struct TileNotation {
    const char* language;     ///< Heads the columns and the keys that have such a name.
    const char* constructor;  ///< Stands before the column and the row.
};

/// A place in the array, in Vitis numbering: compute tiles and memory tiles each count their rows
/// from 0, upwards. A shim tile has only locks, and is in row 0.
struct Tile {
    enum class Kind : std::uint8_t { compute, memory, shim };

    int column = 0;
    int row = 0;
    Kind kind = Kind::compute;
    // How the user's file names it, if not as above. These serve messages, and tell no two tiles
    // apart.
    std::int16_t written_row = 0;
    const TileNotation* notation = nullptr;

    [[nodiscard]] bool is_compute() const { return kind == Kind::compute; }
    [[nodiscard]] bool is_shim() const { return kind == Kind::shim; }

    bool operator==(const Tile& other) const { return (*this <=> other) == 0; }
    std::strong_ordering operator<=>(const Tile& other) const {
        if (column != other.column) return column <=> other.column;
        return row != other.row ? row <=> other.row : kind <=> other.kind;
    }
};

/// A clock. Times are worked out from whole cycle counts, so rounding never accumulates.
struct Frequency {
    static constexpr Wide kPicosecondsPerSecond = 1'000'000'000'000;

    std::uint64_t hertz = 1'000'000'000;

    [[nodiscard]] double megahertz() const { return static_cast<double>(hertz) / 1e6; }
    [[nodiscard]] double period_ps() const { return 1e12 / static_cast<double>(hertz); }
    /// When `cycle` starts, to the nearest picosecond.
    [[nodiscard]] Picoseconds time_of(Cycle cycle) const {
        return quotient(cycle * kPicosecondsPerSecond + hertz / 2, hertz);
    }
    /// The whole cycles that fit in `time`.
    [[nodiscard]] Cycle cycles_in(Picoseconds time) const {
        return quotient(Wide{time} * hertz, static_cast<std::uint64_t>(kPicosecondsPerSecond));
    }
    /// The first cycle that starts after `time`.
    [[nodiscard]] Cycle edge_after(Picoseconds time) const {
        Cycle edge = cycles_in(time);
        while (time_of(edge) <= time) ++edge;
        return edge;
    }
    auto operator<=>(const Frequency&) const = default;

    /// Dividing 128 bits takes a call, and the first milliseconds of a run need only 64.
    [[nodiscard]] static std::uint64_t quotient(Wide dividend, std::uint64_t divisor) {
        return dividend >> 64U == 0 ? static_cast<std::uint64_t>(dividend) / divisor
                                    : static_cast<std::uint64_t>(dividend / divisor);
    }
};

}  // namespace aiestall
