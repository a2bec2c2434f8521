#pragma once

#include <bit>
#include <cstdint>

#include "models/base/units.h"

namespace aiestall {

/// One bit for each physical bank.
using BankMask = std::uint32_t;
inline constexpr unsigned kMaxBanks = 16;

/// The shape of a memory. Every figure is a power of two. A logical bank is a contiguous range,
/// inside which its physical banks take turns (AM020, "AIE-ML Memory Module").
struct MemoryShape {
    Bytes bytes = 0;
    unsigned banks = 0;       ///< Physical banks, each with one port and one arbiter.
    Bytes bank_width = 0;     ///< What a physical bank moves in one access.
    unsigned interleave = 0;  ///< Physical banks in a logical bank.

    [[nodiscard]] unsigned logical_banks() const { return banks / interleave; }
    [[nodiscard]] Bytes logical_bank_bytes() const { return bytes / logical_banks(); }
    [[nodiscard]] unsigned logical(Bytes address) const { return address / logical_bank_bytes(); }
    [[nodiscard]] unsigned physical(Bytes address) const {
        return logical(address) * interleave + address / bank_width % interleave;
    }
    auto operator<=>(const MemoryShape&) const = default;
};

/// Turns addresses into banks by table look-up. A copy is cheap: equal shapes share one table.
class BankMap {
public:
    BankMap() = default;
    explicit BankMap(const MemoryShape& shape);

    [[nodiscard]] BankMask bank_at(Bytes address) const { return table_[address >> width_shift_]; }
    /// The physical banks that an access occupies. It spans at most two bank words.
    [[nodiscard]] BankMask touched(Bytes address, Bytes bytes) const {
        return bank_at(address) | bank_at(address + bytes - 1);
    }
    [[nodiscard]] unsigned logical_of_physical(unsigned bank) const {
        return bank >> interleave_shift_;
    }
    /// `address` as the memory decodes it, which is without its upper bits.
    [[nodiscard]] Bytes within_memory(Bytes address) const { return address & last_address_; }
    [[nodiscard]] Bytes width() const { return Bytes{1} << width_shift_; }

private:
    const std::uint16_t* table_ = nullptr;
    Bytes last_address_ = 0;
    std::uint8_t width_shift_ = 0;
    std::uint8_t interleave_shift_ = 0;
};

}  // namespace aiestall
