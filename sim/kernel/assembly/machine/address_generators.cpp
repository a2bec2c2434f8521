// The Machine's loads, stores and pointer additions.
#include "models/base/function.h"
#include "sim/kernel/assembly/machine/machine.h"
#include "sim/kernel/assembly/machine/scalar_unit.h"

namespace aiestall::assembly {
namespace {

constexpr unsigned kPointerBits = 20;
/// A store of one or two bytes reads its word first, and writes it, with the register as it is by
/// then, so much later.
constexpr std::uint8_t kNarrowStoreDelay = 6;
constexpr std::uint32_t kFifoWord = 64;

}  // namespace

Value Machine::sum(const Value& a, const Value& b) {
    return calculate(Opcode::add, a, b, horizons_);
}

std::pair<AreaId, std::int32_t> Machine::locate(const Value& pointer) {
    constexpr unsigned kSpare = 32 - kPointerBits;
    if (!pointer.is_known()) return {pointer.area, 0};
    const auto offset_in = [&](AreaId area) {
        return static_cast<std::int32_t>((pointer.bits - memory_.areas()[area - 1].address)
                                         << kSpare) >>
               kSpare;
    };
    AreaId area = pointer.area;
    // Linked code may work out the address of one piece of its data from that of another.
    const auto has_left = [&](const Area& own) {
        return own.kind != Area::Kind::argument &&
               (offset_in(area) < 0 || (own.kind != Area::Kind::stack &&
                                        std::cmp_greater_equal(offset_in(area), own.bytes)));
    };
    if (area == 0 || (code_.is_linked && has_left(memory_.areas()[area - 1]))) {
        if (const AreaId found = memory_.area_at(pointer.bits << kSpare >> kSpare)) area = found;
    }
    if (area == 0) return {};
    return {area, offset_in(area)};
}

Value Machine::cycled(const Operation& op, const Value& pointer) {
    constexpr unsigned kSpare = 32 - kPointerBits;
    const Value moved = sum(pointer, registers_[op.a]);
    const Value& base = registers_[reg::twin_of(static_cast<Register>(reg::cb + op.access.group))];
    const Value& size = registers_[reg::twin_of(static_cast<Register>(reg::cs + op.access.group))];
    for (const Value& value : {moved, base, size}) horizons_.need_steady(value);
    if (!moved.is_known() || !base.is_known() || !size.is_known())
        return {.area = locate(pointer).first};
    if (size.bits == 0) return moved;
    const std::int32_t offset =
        static_cast<std::int32_t>((moved.bits - base.bits) << kSpare) >> kSpare;
    return Value::of(base.bits + wrap(offset, static_cast<std::int32_t>(size.bits)), pointer.area);
}

// `dn` is a dimension's size less one, and `dc` counts from 0. Exactly one step is added: that of
// the innermost dimension that has not come to its end, or else `m` (llvm-aie, aie2p_addr.h).
Value Machine::advanced(const Operation& op, const Value& pointer) {
    using Mode = Addressing::Mode;
    const Addressing& access = op.access;
    if (access.mode == Mode::offset) return pointer;
    if (access.mode == Mode::post_increment) return sum(pointer, registers_[op.a]);
    if (access.mode == Mode::cyclic) return cycled(op, pointer);
    const Value lost{.area = locate(pointer).first};
    if (access.mode == Mode::by_data) return lost;
    const unsigned last = access.group + (access.mode == Mode::three_dimensions ? 4 : 0);
    for (unsigned group = access.group; group <= last; group += 4) {
        const auto counter = static_cast<Register>(reg::dc + group);
        const std::optional<bool> goes_on = is_zero(
            calculate(Opcode::equal, registers_[counter], registers_[reg::dn + group], horizons_),
            horizons_);
        write(counter, !goes_on   ? Value{}
                       : *goes_on ? sum(registers_[counter], Value::of(1))
                                  : Value::of(0));
        if (!goes_on) return lost;
        if (*goes_on) return sum(pointer, registers_[reg::dj + group]);
    }
    return sum(pointer, registers_[reg::m + access.group]);
}

MemoryAccess Machine::add_access(const Operation& op, const Value& address) {
    horizons_.need_steady(address);
    const auto [area, offset] = locate(address);
    // The hardware ignores the bits of an address that lie inside one access.
    const auto misalignment = static_cast<std::int32_t>(address.bits & (op.access.bytes - 1U));
    return issue_.accesses.emplace_back(MemoryAccess{area, area != 0 && address.is_known(),
                                                     op.access.unit, op.access.bytes,
                                                     op.access.delay, offset - misalignment});
}

void Machine::access_memory(const Operation& op) {
    using Mode = Addressing::Mode;
    const Addressing& access = op.access;
    if (access.fifo != Addressing::Fifo::none) return access_through_fifo(op);
    const Value& pointer = registers_[access.pointer];
    if (access.mode != Mode::offset) write(access.pointer, advanced(op, pointer), 1, true);
    if (op.code == Opcode::advance) return;
    if (access.bytes == 0) return write(op.result, {}, op.latency);

    Value address = access.mode == Mode::offset    ? sum(pointer, registers_[op.a])
                    : access.mode == Mode::by_data ? Value{}
                                                   : pointer;
    if (!address.is_known() && address.area == 0) address.area = locate(pointer).first;
    const MemoryAccess made = add_access(op, address);
    if (op.code == Opcode::load) {
        if (op.result == reg::untracked) return;
        return write(op.result,
                     made.has_address
                         ? memory_.load(made.area, made.offset, made.bytes, access.is_signed)
                         : Value{},
                     op.latency);
    }
    const bool is_narrow = made.bytes < kWordBytes;
    if (is_narrow) {
        issue_.accesses.back().unit = 0;
        issue_.accesses.emplace_back(made).delay = kNarrowStoreDelay;
    }
    if (made.area == 0 || !memory_.areas()[made.area - 1].is_tracked) return;
    if (access.pointer == reg::sp) memory_.note_spill(made.offset);
    stores_.push_back(is_narrow ? Store{cycle_ + kNarrowStoreDelay, made, op.b}
                                : Store{cycle_, made, reg::untracked, registers_[op.b]});
}

void Machine::finish_store(const Store& store) {
    const MemoryAccess& access = store.access;
    if (access.has_address) {
        memory_.store(access.area, access.offset, access.bytes,
                      store.source != reg::untracked ? registers_[store.source] : store.value);
    } else if (memory_.areas()[access.area - 1].kind != Area::Kind::stack) {
        memory_.forget(access.area);
    } else {
        memory_.forget_arrays(access.area);
    }
}

// Each fill and each pop fetches the next 64 bytes. A push writes 64, and keeps the rest for a
// flush (ROCm/hrx-system, core_fifo_descriptors.py). A modifier counts from the first byte that the
// program has not had, and empties the FIFO.
void Machine::access_through_fifo(const Operation& op) {
    using Fifo = Addressing::Fifo;
    const Addressing& access = op.access;
    const auto less = [&](const Value& a, const Value& b) {
        return calculate(Opcode::subtract, a, b, horizons_);
    };
    Value pointer = registers_[access.pointer];
    Value held = registers_[op.c];
    if (access.fifo == Fifo::flush) {
        if (is_zero(held, horizons_) != true) add_access(op, pointer);
        pointer = sum(pointer, held);
        held = Value::of(0);
    } else {
        add_access(op, pointer);
        const Value moved =
            Value::of(kFifoWord - (pointer.is_known() ? pointer.bits % kFifoWord : 0));
        const Value used = Value::of(access.fifo == Fifo::fill ? 0 : access.fifo_bytes);
        pointer = sum(pointer, moved);
        held =
            access.fifo == Fifo::push ? less(sum(held, used), moved) : less(sum(held, moved), used);
    }
    if (op.code == Opcode::store && pointer.area != 0 &&
        memory_.areas()[pointer.area - 1].kind != Area::Kind::stack)
        memory_.forget(pointer.area);
    if (access.mode != Addressing::Mode::offset) {
        pointer = advanced(op, less(pointer, held));
        held = Value::of(0);
    }
    write(access.pointer, pointer);
    write(op.c, held);
}

}  // namespace aiestall::assembly
