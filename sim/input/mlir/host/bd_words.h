#pragma once

#include <array>

#include "sim/input/mlir/lower/transfer.h"

namespace aiestall::mlir {

/// The registers of one BD of an AIE-ML tile. Its fields go by the names that `aiex.npu.writebd`
/// has for them; where they lie is from aie-rt's register tables.
class BdWords {
public:
    static constexpr std::size_t kWords = 8;

    explicit BdWords(Tile::Kind kind) : kind_(kind) {}
    /// What an `aiex.npu.writebd` writes. Throws for a value that does not fit its field.
    BdWords(Tile::Kind kind, const Op& op);

    /// 0 for a field that this kind of tile lacks.
    [[nodiscard]] std::int64_t operator[](std::string_view field) const;
    /// For a lock's value, which has a sign.
    [[nodiscard]] int lock_value(std::string_view field) const;
    /// Its length, dimensions, padding and header, in words; not its memory.
    [[nodiscard]] Transfer transfer() const;

    std::array<std::uint32_t, kWords> words{};

private:
    Tile::Kind kind_;
};

}  // namespace aiestall::mlir
