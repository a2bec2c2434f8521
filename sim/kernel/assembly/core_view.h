#pragma once

#include <optional>

#include "sim/kernel/assembly/code.h"

namespace aiestall::assembly {

/// How a core numbers the four memories in its reach, for addresses and for locks alike: south,
/// west, north and east. Its own is the last, except in an odd row of the first generation, where
/// it is the second (AM009 and AM020, "Memory Module").
class CoreView {
public:
    static constexpr unsigned kWindows = 4;
    static constexpr unsigned kLocksOfAWindow = 16;

    /// Without a tile, it is that of a core which has all four memories, and its own last.
    explicit CoreView(Isa isa, Tile core = {1, 2}) : isa_(isa), core_(core) {}

    [[nodiscard]] Tile core() const { return core_; }
    [[nodiscard]] std::uint32_t window_bytes() const { return isa_ == Isa::aie ? 0x8000 : 0x10000; }
    [[nodiscard]] std::uint32_t first_address() const { return kWindows * window_bytes(); }
    [[nodiscard]] std::uint32_t own_address() const { return *address_of(core_, 0); }
    [[nodiscard]] bool contains(std::int64_t address) const {
        return address >= first_address() && address < 2 * std::int64_t{first_address()};
    }

    /// Nothing if the memory is out of the core's reach.
    [[nodiscard]] std::optional<std::uint32_t> address_of(Tile memory, Bytes offset) const {
        const std::optional<unsigned> window = window_of(memory);
        if (!window) return {};
        return first_address() + *window * window_bytes() + offset;
    }
    [[nodiscard]] std::optional<unsigned> lock_id_of(Tile memory, unsigned lock) const {
        const std::optional<unsigned> window = window_of(memory);
        if (!window) return {};
        return *window * kLocksOfAWindow + lock;
    }
    /// For an address that it `contains`.
    [[nodiscard]] Tile memory_at(std::uint32_t address) const {
        return memory_in((address - first_address()) / window_bytes());
    }
    [[nodiscard]] Bytes offset_of(std::uint32_t address) const { return address % window_bytes(); }
    /// The memory and its own number for the lock.
    [[nodiscard]] std::optional<std::pair<Tile, unsigned>> lock_with(unsigned id) const {
        if (id >= kWindows * kLocksOfAWindow) return {};
        return std::pair(memory_in(id / kLocksOfAWindow), id % kLocksOfAWindow);
    }

private:
    [[nodiscard]] Tile memory_in(unsigned window) const {
        if (window % 2 == 0) return {core_.column, core_.row + (window == 0 ? -1 : 1)};
        const int east = core_.column + (isa_ == Isa::aie && core_.row % 2 == 1 ? 1 : 0);
        return {window == 1 ? east - 1 : east, core_.row};
    }
    [[nodiscard]] std::optional<unsigned> window_of(Tile memory) const {
        for (unsigned window = 0; window < kWindows; ++window) {
            if (memory_in(window) == memory) return window;
        }
        return {};
    }

    Isa isa_;
    Tile core_;
};

}  // namespace aiestall::assembly
