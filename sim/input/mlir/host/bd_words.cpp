#include "sim/input/mlir/host/bd_words.h"

#include <fmt/format.h>
#include <bit>

namespace aiestall::mlir {
namespace {

/// The word, the lowest bit and the width; a width of 0 where there is no such field.
using Bits = std::array<unsigned, 3>;

struct BdField {
    std::string_view name;
    std::array<Bits, 3> by_kind;  ///< In a core tile, a memory tile and a shim.
};

// clang-format off
constexpr std::array<BdField, 28> kBdFields{{
    {"buffer_length",    {{{0, 0, 14},  {0, 0, 17},  {0, 0, 32}}}},
    {"buffer_offset",    {{{0, 14, 14}, {1, 0, 19},  {1, 0, 32}}}},
    {"enable_packet",    {{{1, 30, 1},  {0, 31, 1},  {2, 30, 1}}}},
    {"packet_id",        {{{1, 19, 5},  {0, 23, 5},  {2, 19, 5}}}},
    {"d0_stride",        {{{2, 0, 13},  {2, 0, 17},  {3, 0, 20}}}},
    {"d1_stride",        {{{2, 13, 13}, {3, 0, 17},  {4, 0, 20}}}},
    {"d2_stride",        {{{3, 0, 13},  {4, 0, 17},  {5, 0, 20}}}},
    {"d3_stride",        {{{},          {5, 0, 17},  {}}}},
    {"d0_size",          {{{3, 13, 8},  {2, 17, 10}, {3, 20, 10}}}},
    {"d1_size",          {{{3, 21, 8},  {3, 17, 10}, {4, 20, 10}}}},
    {"d2_size",          {{{},          {4, 17, 10}, {}}}},
    {"d0_zero_before",   {{{},          {1, 26, 6},  {}}}},
    {"d1_zero_before",   {{{},          {3, 27, 5},  {}}}},
    {"d2_zero_before",   {{{},          {4, 27, 4},  {}}}},
    {"d0_zero_after",    {{{},          {5, 17, 6},  {}}}},
    {"d1_zero_after",    {{{},          {5, 23, 5},  {}}}},
    {"d2_zero_after",    {{{},          {5, 28, 4},  {}}}},
    {"iteration_size",   {{{4, 13, 6},  {6, 17, 6},  {6, 20, 6}}}},
    {"iteration_stride", {{{4, 0, 13},  {6, 0, 17},  {6, 0, 20}}}},
    {"next_bd",          {{{5, 27, 4},  {1, 20, 6},  {7, 27, 4}}}},
    {"use_next_bd",      {{{5, 26, 1},  {1, 19, 1},  {7, 26, 1}}}},
    {"valid_bd",         {{{5, 25, 1},  {7, 31, 1},  {7, 25, 1}}}},
    {"lock_rel_val",     {{{5, 18, 7},  {7, 24, 7},  {7, 18, 7}}}},
    {"lock_rel_id",      {{{5, 13, 4},  {7, 16, 8},  {7, 13, 4}}}},
    {"lock_acq_enable",  {{{5, 12, 1},  {7, 15, 1},  {7, 12, 1}}}},
    {"lock_acq_val",     {{{5, 5, 7},   {7, 8, 7},   {7, 5, 7}}}},
    {"lock_acq_id",      {{{5, 0, 4},   {7, 0, 8},   {7, 0, 4}}}},
    {"burst_code",       {{{},          {},          {4, 30, 2}}}},
}};
// clang-format on

constexpr Bytes kShortestBurst = 64;

}  // namespace

BdWords::BdWords(Tile::Kind kind, const Op& op) : kind_(kind) {
    for (const auto& [name, by_kind] : kBdFields) {
        const auto [word, shift, width] = by_kind[static_cast<std::size_t>(kind)];
        if (width == 0) continue;
        const std::int64_t most = (std::int64_t{1} << width) - 1;
        // For a core tile the operation counts the address in bytes, and the register in words.
        const std::int64_t unit =
            name == "buffer_offset" && kind == Tile::Kind::compute ? kWordBytes : 1;
        std::int64_t value =
            op.integer(name, name.ends_with("_val") ? -64 : 0, most * unit).value_or(0) / unit;
        if (name == "burst_code")
            value = read_burst(op) == 0 ? most : std::countr_zero(read_burst(op) / kShortestBurst);
        words[word] |= static_cast<std::uint32_t>((value & most) << shift);
    }
}

std::int64_t BdWords::operator[](std::string_view field) const {
    const auto* found = std::ranges::find(kBdFields, field, &BdField::name);
    if (found == kBdFields.end()) return 0;
    const auto [word, shift, width] = found->by_kind[static_cast<std::size_t>(kind_)];
    return words[word] >> shift & ((std::int64_t{1} << width) - 1);
}

int BdWords::lock_value(std::string_view field) const {
    const auto value = static_cast<int>((*this)[field]);
    return value < 64 ? value : value - 128;
}

Transfer BdWords::transfer() const {
    const BdWords& bd = *this;
    Transfer transfer{.length = bd["buffer_length"]};
    if (bd["enable_packet"] != 0) transfer.packet = bd["packet_id"];
    if (kind_ == Tile::Kind::shim) transfer.burst = kShortestBurst << bd["burst_code"];
    // A stride is stored less one. A size of 0 never wraps, so the length ends that dimension.
    for (std::int64_t inner = 1;;) {
        const auto field = [&](const char* name) {
            return bd[fmt::format("d{}_{}", transfer.levels.size(), name)];
        };
        Transfer::Level level{field("size"), field("stride") + 1, field("zero_before"),
                              field("zero_after")};
        const std::int64_t entries = transfer.length / inner;
        const std::int64_t padded = level.before + level.size + level.after;
        const bool is_outermost = level.size == 0 || entries <= padded || entries % padded != 0;
        if (is_outermost)
            level.size = std::max<std::int64_t>(entries - level.before - level.after, 1);
        transfer.levels.insert(transfer.levels.begin(), level);
        if (is_outermost) return transfer;
        inner *= padded;
    }
}

}  // namespace aiestall::mlir
