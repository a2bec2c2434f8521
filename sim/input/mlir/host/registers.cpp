#include "sim/input/mlir/host/registers.h"

#include <fmt/format.h>

#include <algorithm>
#include "sim/input/mlir/lower/descriptor_limits.h"

namespace aiestall::mlir {
namespace {

struct AddressRange {
    std::uint32_t first = 0;
    std::uint32_t end = 0;

    [[nodiscard]] bool has(std::uint32_t offset) const { return first <= offset && offset < end; }
};

/// Where a kind of tile has its registers, from aie-rt's tables for AIE-ML.
struct RegisterMap {
    AddressRange locks;
    AddressRange bds;
    AddressRange channels;                    ///< Those of S2MM, then as many of MM2S.
    std::vector<AddressRange> configuration;  ///< Routes and programs.
    std::vector<AddressRange> tracing;        ///< Counters, timers, events and trace units.
};

const RegisterMap& registers_of(Tile tile) {
    static const std::array<RegisterMap, 3> maps{{
        {{0x1F000, 0x1F100},
         {0x1D000, 0x1D200},
         {0x1DE00, 0x1DE20},
         {{0x20000, 0x28000}, {0x36060, 0x36064}, {0x3F000, 0x3F400}},
         {{0x11000, 0x12000},
          {0x14000, 0x15000},
          {0x31500, 0x31600},
          {0x34000, 0x35000},
          {0x38020, 0x38030},
          {0x3FF00, 0x3FF20}}},
        {{0xC0000, 0xC0400},
         {0xA0000, 0xA0600},
         {0xA0600, 0xA0660},
         {{0xB0000, 0xB0400}},
         {{0x91000, 0x92000}, {0x94000, 0x95000}, {0xA06A0, 0xA06A4}, {0xB0F00, 0xB0F20}}},
        {{0x14000, 0x14100},
         {0x1D000, 0x1D200},
         {0x1D200, 0x1D220},
         {{0x1F000, 0x1F008}, {0x3F000, 0x3F400}},
         {{0x31000, 0x32000}, {0x34000, 0x36000}, {0x3FF00, 0x3FF20}}},
    }};
    return maps[static_cast<std::size_t>(tile.kind)];
}

bool is_among(const std::vector<AddressRange>& ranges, std::uint32_t offset) {
    return std::ranges::any_of(ranges,
                               [&](const AddressRange& range) { return range.has(offset); });
}

constexpr std::uint32_t kCoreControl = 0x32000;
constexpr std::uint32_t kEnableBit = 1;
constexpr std::uint32_t kResetBit = 2;  // Of a core's control register, and of a channel's.
constexpr std::uint32_t kLockStride = 0x10;
constexpr std::uint32_t kBdStride = 0x20;
constexpr std::uint32_t kChannelStride = 8;
constexpr std::uint32_t kOffsetMask = 0xFFFFF;
constexpr std::uint32_t kShimAddressWord = 1;
// A core tile's BD has six words, and a shim's address is not counted.
constexpr std::size_t kLeastWholeBd = 6;
// Larger blocks are data, and no parameters.
constexpr std::int64_t kMostParameterBytes = 1024;

std::uint32_t bits_in(const Value& value) {
    return static_cast<std::uint32_t>(value.number.constant);
}

}  // namespace

Registers::Address Registers::locate(std::int64_t address, const Op& op) const {
    const Device& device = builder_.image.device;
    const bool names_tile = op.attribute("column") && op.attribute("row");
    const auto bits = static_cast<std::uint32_t>(address);
    const std::int64_t column = names_tile ? *op.integer("column", 0, 127) : bits >> 25U;
    const std::int64_t row = names_tile ? *op.integer("row", 0, 31) : bits >> 20U & 31U;
    if (column >= device.columns || row > device.memory_tile_rows + device.rows)
        op.fail(fmt::format("this goes to aie.tile({}, {}), which is off the array", column, row),
                "an address has the column from bit 25 on, and the row in the bits 20 to 24");
    return {device.tile_at(static_cast<int>(column), static_cast<int>(row)), bits & kOffsetMask};
}

void Registers::write(Address address, const Value& value, std::uint32_t mask, const Op& op) {
    const auto [tile, offset] = address;
    const RegisterMap& map = registers_of(tile);
    const auto omit = [&](const char* why, Omission::Matters matters) {
        builder_.omit(op,
                      fmt::format("this write to {:#x} of {} is not simulated: {}", address.offset,
                                  tile_phrase(address.tile), why),
                      "docs/host-sequence.md lists the registers that are", matters);
    };
    if (builder_.has_binary_locks())
        return omit("only AIE-ML's registers are known", Omission::Matters::in_a_hang);
    if (is_among(map.tracing, offset)) return;
    if (is_among(map.configuration, offset))
        return omit("it changes a route or a program", Omission::Matters::always);
    if (!tile.is_shim() && offset < builder_.image.device.shape_of(tile).memory.bytes) {
        if (const auto place = buffer_at(tile, offset))
            write_memory(place->first, place->second, value, mask, op);
        return;
    }
    if (map.bds.has(offset)) return write_bd_word(address, map.bds.first, value, mask, op);
    const bool is_core_control = tile.is_compute() && offset == kCoreControl;
    if (!is_core_control && !map.locks.has(offset) && !map.channels.has(offset))
        return omit("that register is not known", Omission::Matters::in_a_hang);
    if (!value.is_constant()) return omit("its value is not known", Omission::Matters::always);
    if (is_core_control) return write_core_control(tile, bits_in(value), mask, op);
    if (map.channels.has(offset))
        return write_channel(address, map.channels.first, bits_in(value), mask, op);
    const std::uint32_t count = builder_.image.device.lock_max_value;
    if ((mask & count) != count)
        return omit("it changes only some bits of a lock", Omission::Matters::always);
    program_.set_lock(lock_at(tile, (offset - map.locks.first) / kLockStride, op),
                      static_cast<int>(bits_in(value) & count), op);
}

void Registers::write_memory(BufferId buffer, std::int64_t offset, const Value& value,
                             std::uint32_t mask, const Op& op) {
    if (offset >= kMostParameterBytes) return;
    const Value before = mask == ~0U ? value : program_.parameter(buffer, offset);
    const auto word =
        static_cast<std::int32_t>((bits_in(before) & ~mask) | (bits_in(value) & mask));
    program_.write_parameter(
        buffer, offset, value.is_constant() && before.is_constant() ? Value::of(word) : Value{},
        op);
}

void Registers::write_core_control(Tile tile, std::uint32_t bits, std::uint32_t mask,
                                   const Op& op) {
    std::uint32_t& control = core_controls_.try_emplace(tile, kEnableBit).first->second;
    control = (control & ~mask) | (bits & mask);
    // A reset clears the enable.
    if ((control & kResetBit) != 0) control = kResetBit;
    program_.control_core(tile, control == kEnableBit, control == kResetBit, op);
}

void Registers::reset_core(Tile tile, const Op& op) {
    for (const std::uint32_t bits : {kResetBit, 0U}) write_core_control(tile, bits, kResetBit, op);
}

std::uint32_t Registers::shim_address_word(unsigned id) {
    return registers_of({.kind = Tile::Kind::shim}).bds.first + id * kBdStride +
           kShimAddressWord * kWordBytes;
}

void Registers::write_channel(Address address, std::uint32_t first, std::uint32_t bits,
                              std::uint32_t mask, const Op& op) {
    const unsigned each_way =
        (registers_of(address.tile).channels.end - first) / kChannelStride / 2;
    const unsigned index = (address.offset - first) / kChannelStride;
    const StreamEnd channel{address.tile, StreamEnd::Kind::dma, index % each_way,
                            index >= each_way};
    bits &= mask;
    if (address.offset % kChannelStride == 0) {
        if ((bits & kResetBit) != 0) program_.reset_channel(channel, op);
        return;
    }
    push(channel, bits & (address.tile.kind == Tile::Kind::memory ? 0x3FU : 0xFU),
         1 + (bits >> 16U & 0xFFU), bits >> 31U != 0, op);
}

Registers::Bd& Registers::bd_at(Tile tile, unsigned id) {
    return bds_.try_emplace({tile, id}, Bd{BdWords(tile.kind)}).first->second;
}

void Registers::write_bd_word(Address address, std::uint32_t first, const Value& value,
                              std::uint32_t mask, const Op& op) {
    const unsigned id = (address.offset - first) / kBdStride;
    const std::size_t word = address.offset % kBdStride / kWordBytes;
    Bd& bd = bd_at(address.tile, id);
    if (value.is_constant())
        bd.words.words[word] = (bd.words.words[word] & ~mask) | (bits_in(value) & mask);
    // Where a transfer lies in DDR decides nothing but its banks there.
    if (address.tile.is_shim() && word == kShimAddressWord) return;
    bd.op = &op;
    bd.is_known = value.is_constant() && (bd.is_known || word == 0);
    bd.written[word] = bd.written[word] || mask == ~0U;
    if (builder_.resident_bds.contains({address.tile, id}))
        builder_.omit(op,
                      fmt::format("this changes the descriptor {} of {}; a chain that the design "
                                  "has started keeps the old one here",
                                  id, tile_phrase(address.tile)),
                      "write a descriptor that the design does not use, and push that",
                      Omission::Matters::in_a_hang);
}

void Registers::write_bd(const Op& op) {
    const Device& device = builder_.image.device;
    const Tile tile = device.tile_at(
        static_cast<int>(op.integer("column", 0, device.columns - 1).value_or(0)),
        static_cast<int>(op.integer("row", 0, device.memory_tile_rows + device.rows).value_or(0)));
    const AddressRange bds = registers_of(tile).bds;
    auto offset =
        bds.first +
        kBdStride * static_cast<std::uint32_t>(
                        op.integer("bd_id", 0, (bds.end - bds.first) / kBdStride - 1).value_or(0));
    const BdWords bd(tile.kind, op);
    for (const std::uint32_t word : bd.words)
        write({tile, std::exchange(offset, offset + kWordBytes)}, Value::of(word), ~0U, op);
}

void Registers::patch(Address address, std::int64_t ddr_address, const Op& op) {
    if (address.tile.is_shim() && address.offset % kBdStride == kShimAddressWord * kWordBytes)
        return write(address, Value::of(ddr_address), ~0U, op);
    write(address, {}, ~0U, op);
}

Tile Registers::beside(Tile tile, std::int64_t side) const {
    const std::int64_t column = tile.column + side - 1;
    // A partition need not start in the array's first column, so memory beyond its edge can work.
    return column < 0 || column >= builder_.image.usable_columns()
               ? tile
               : builder_.image.device.tile_at(static_cast<int>(column), tile.written_row);
}

LockId Registers::lock_at(Tile tile, std::int64_t number, const Op& op) {
    LockId& lock = builder_.lock_numbers[{tile, number}];
    if (!lock)
        lock = builder_.add_lock(fmt::format("{}.lock{}", builder_.name_of(tile), number), tile, 0,
                                 op);
    return lock;
}

std::optional<std::pair<BufferId, Bytes>> Registers::buffer_at(Tile tile, Bytes address) {
    if (!allocated_) {
        Image image = builder_.image;
        Diagnostics reported_later;
        allocate_as_mlir_aie(image, builder_.allocation, reported_later);
        allocated_ = std::move(image.buffers);
    }
    for (const BufferId id : allocated_->ids()) {
        const Buffer& buffer = (*allocated_)[id];
        if (buffer.tile != tile || address < buffer.address ||
            address - buffer.address >= buffer.bytes)
            continue;
        builder_.image.sets[buffer.set].homes.clear();  // The host knows it by this address.
        return std::pair(id, address - buffer.address);
    }
    return {};
}

Descriptor Registers::descriptor_of(const Bd& bd, const StreamEnd& channel,
                                    DescriptorWriter& writer) {
    const Op& op = *bd.op;
    Transfer transfer = bd.words.transfer();
    const TileShape& shape = builder_.image.device.shape_of(channel.tile);
    const bool has_sides = channel.tile.kind == Tile::Kind::memory;
    const std::int64_t start = bd.words["buffer_offset"];
    if (channel.tile.is_shim()) {
        transfer.memory = {.kind = Value::Kind::ddr, .turn = start};
    } else {
        const Tile tile = has_sides ? beside(channel.tile, start * kWordBytes / shape.memory.bytes)
                                    : channel.tile;
        const auto address = static_cast<Bytes>(start * kWordBytes % shape.memory.bytes);
        std::optional<std::pair<BufferId, Bytes>> place = buffer_at(tile, address);
        if (!place) {
            BufferId& id = bare_addresses_[{tile, address}];
            if (!id) {
                Buffer& buffer =
                    builder_.image
                        .buffers[id = builder_.add_buffer(
                                     fmt::format("{}.{:#x}", builder_.name_of(tile), address), tile,
                                     0, op)];
                buffer.requested.address = address;
                builder_.image.sets[buffer.set].kind = BufferSet::Kind::reserved;
                builder_.image.sets[buffer.set].homes.clear();
            }
            place = {id, 0};
        }
        transfer.memory = {.kind = Value::Kind::buffer, .index = place->first.index};
        transfer.offset = place->second / kWordBytes;
    }
    Descriptor descriptor = writer.write(transfer, op);
    const auto lock = [&](const char* field) {
        const std::int64_t id = bd.words[field];
        return has_sides ? lock_at(beside(channel.tile, id / shape.locks), id % shape.locks, op)
                         : lock_at(channel.tile, id, op);
    };
    // An acquire of -N waits for at least N, and takes them; one of N waits for just N.
    const int wanted = bd.words.lock_value("lock_acq_val");
    if (bd.words["lock_acq_enable"] != 0)
        writer.add_lock(descriptor, {{lock("lock_acq_id"), std::abs(wanted), wanted >= 0}, true},
                        op);
    if (const int added = bd.words.lock_value("lock_rel_val"))
        writer.add_lock(descriptor, {{lock("lock_rel_id"), added}, false}, op);
    return descriptor;
}

void Registers::push(const StreamEnd& channel, unsigned id, std::uint64_t passes, bool gives_token,
                     const Op& op) {
    if (channel.tile.is_shim() && !channel.is_source && !flows_.is_connected(channel)) {
        unfed_.insert(channel);
        return;
    }
    if (!check_descriptor_id(builder_, channel, id, op)) return;
    if (const auto own = builder_.chains.find({channel.tile, id});
        own != builder_.chains.end() && bd_at(channel.tile, id).op == nullptr)
        return start(channel, own->second(channel, passes), {}, gives_token, op);

    DescriptorWriter writer(builder_, flows_, channel);
    std::vector<Descriptor> chain;
    std::map<unsigned, std::size_t> positions;
    const BdWords first = bd_at(channel.tile, id).words;
    bool goes_on = true;
    while (goes_on && positions.try_emplace(id, chain.size()).second) {
        const Bd& bd = bd_at(channel.tile, id);
        const bool is_mixed =
            builder_.chains.contains({channel.tile, id}) && bd.written.count() < kLeastWholeBd;
        if (bd.op == nullptr || !bd.is_known || is_mixed || bd.words["valid_bd"] == 0 ||
            bd.words["buffer_length"] == 0)
            return builder_.omit(
                op,
                fmt::format(
                    "this starts the descriptor {} of {}, which is empty, or not known in full", id,
                    tile_phrase(channel.tile)),
                "write all of it first, with constants", Omission::Matters::always);
        chain.push_back(descriptor_of(bd, channel, writer));
        goes_on = bd.words["use_next_bd"] != 0;
        id = static_cast<unsigned>(bd.words["next_bd"]);
    }
    const Transfer::Level iteration{first["iteration_size"] + 1, first["iteration_stride"] + 1};
    start(channel,
          goes_on             ? looped(chain, positions.at(id))
          : chain.size() == 1 ? iterated(chain.front(), iteration, passes, op)
                              : std::vector<Task>{{chain, passes}},
          writer.control_transfers, gives_token, op);
}

void Registers::start(const StreamEnd& channel, const std::vector<Task>& tasks,
                      const std::vector<ControlTransfer>& control, bool gives_token, const Op& op) {
    if (control.empty()) return program_.push(channel, tasks, gives_token, op);
    for (const ControlTransfer& transfer : control) carry_out(channel, transfer, op);
    if (gives_token) program_.push_token(channel);
}

// A control packet's first word has the address, the count of words less one from bit 20, and from
// bit 22 what to do: 1 reads, and the others write.
void Registers::carry_out(const StreamEnd& channel, const ControlTransfer& transfer, const Op& op) {
    std::vector<std::uint32_t> words;
    for (auto word = ddr_words->find(transfer.address);
         word != ddr_words->end() && std::ssize(words) < transfer.words &&
         word->first == transfer.address + std::ssize(words) * kWordBytes;
         ++word)
        words.push_back(word->second);
    std::optional<Tile> tile = transfer.tile;
    if (!tile && !words.empty())
        tile = flows_.control_target(channel, words.front() & kLastPacketId);
    if (!tile || std::ssize(words) < transfer.words)
        return builder_.omit(
            op, "this transfer carries control packets, whose words only the host program knows",
            "give that buffer's words under 'arguments' in an overlay, as in: arguments: {arg1: "
            "[0x8001F000, 2]}",
            Omission::Matters::always);
    for (std::size_t at = transfer.tile ? 0 : 1; at < words.size();) {
        const std::uint32_t header = words[at++];
        const std::uint32_t count = (header >> 22U & 3U) == 1 ? 0 : 1 + (header >> 20U & 3U);
        for (std::uint32_t word = 0; word < count && at < words.size(); ++word)
            write({*tile, (header & kOffsetMask) + word * kWordBytes}, Value::of(words[at++]), ~0U,
                  op);
    }
}

}  // namespace aiestall::mlir
