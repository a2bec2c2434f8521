#include "sim/kernel/assembly/machine/machine.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/kernel/assembly/core_view.h"
#include "sim/kernel/assembly/machine/scalar_unit.h"
#include "sim/support/diagnostics.h"

namespace aiestall::assembly {
namespace {

constexpr std::uint32_t kPointerMask = 0xFFFFF;

}  // namespace

Machine::Machine(const Code& code, const Settlements& settlements)
    : code_(code), memory_(code), branches_(code, settlements) {
    registers_[reg::lr] = Value::of(kOutside);
    registers_[reg::cascade_in_enabled] = registers_[reg::cascade_out_enabled] = Value::of(1);
}

void Machine::fail(const std::string& problem, const std::string& hint) const {
    throw InputError(code_.where(issue_.bundle),
                     fmt::format("at {}, {}", code_.place_of(issue_.bundle), problem), hint);
}

void Machine::set(Register id, const Value& value) {
    registers_[id] = value;
    if (code_.isa == Isa::aie && (reg::is_pointer(id) || reg::is_cyclic(id)))
        registers_[reg::twin_of(id)] = value;
}

void Machine::set_sync_word(std::uint32_t word, std::uint32_t value) {
    if (!code_.sync_address) return;
    const auto [area, offset] = locate(Value::of(*code_.sync_address + word * kWordBytes));
    if (area != 0) memory_.store(area, offset, kWordBytes, Value::of(value));
}

Value Machine::constant_of(const Operation& op) const {
    if (!code_.is_linked || op.code != Opcode::move || !CoreView(code_.isa).contains(op.constant))
        return Value::of(op.constant, op.section);
    const AreaId area = memory_.area_at(op.constant);
    return Value::of(op.constant, area != 0 && memory_.areas()[area - 1].is_tracked ? area : 0);
}

void Machine::write(Register id, Value value, unsigned latency, bool by_generator) {
    if (id >= reg::kCount) return;
    if (reg::is_narrow(id) && value.is_known()) {
        value.bits &= kPointerMask;
        if (value.proof > 0)
            value = {value.bits,        0,           value.area,
                     value.known_bytes, value.proof, Value::Drift::erratic};
    }
    arrivals_[(cycle_ + latency) % kLongestLatency].push_back({id, value});
    if (code_.isa != Isa::aie || (!reg::is_pointer(id) && !reg::is_cyclic(id))) return;
    latency += by_generator || reg::is_cyclic(id) ? 1 : 0;
    arrivals_[(cycle_ + latency) % kLongestLatency].push_back({reg::twin_of(id), value});
}

const Issue& Machine::step() {
    const Bundle& bundle = code_.bundles[next_];
    issue_.bundle = next_;
    issue_.stream_words = {};
    issue_.events = 0;
    issue_.is_done = issue_.has_jumped = false;
    issue_.lock.reset();
    issue_.loop_end.reset();
    issue_.accesses.clear();
    for (const Operation& op : bundle.operations) {
        registers_[reg::constant] = constant_of(op);
        execute(op);
    }
    retire();
    choose_next();
    return issue_;
}

void Machine::execute(const Operation& op) {
    const Value& a = registers_[op.a];
    const Value& b = registers_[op.b];
    if (op.code == Opcode::move) return write(op.result, a, op.latency);
    if (op.sets_carry) {
        const bool takes_carry =
            op.code == Opcode::add_with_carry || op.code == Opcode::subtract_with_borrow;
        const auto [total, carry] =
            add_with_carry(a, b, takes_carry ? registers_[reg::carry] : Value::of(0),
                           op.code >= Opcode::subtract, horizons_);
        write(reg::carry, carry);
        return write(op.result, total, op.latency);
    }
    if (op.code <= Opcode::zero_extend)
        return write(op.result, calculate(op.code, a, b, horizons_), op.latency);
    if (op.code <= Opcode::divide_step) return execute_compound(op);
    if (op.code <= Opcode::advance) return access_memory(op);
    if (op.code <= Opcode::return_to) return begin_jump(op);
    if (op.code <= Opcode::release) return use_lock(op);
    if (op.code <= Opcode::put_cascade) return use_port(op);
    if (op.code == Opcode::unreadable)
        fail(code_.bundles[issue_.bundle].fault,
             code_.bundles[issue_.bundle].line > 0
                 ? "check its spelling, or give the function's 'cycles' in an overlay"
                 : "give a listing in its place: llvm-objdump -dr FILE > FILE.txt, and then --code "
                   "FILE.txt");
    issue_.is_done = op.code == Opcode::done;
    if (op.code == Opcode::event && (op.constant == 0 || op.constant == 1))
        issue_.events |= static_cast<std::uint8_t>(1U << op.constant);
}

void Machine::execute_compound(const Operation& op) {
    const Value& a = registers_[op.a];
    const Value& b = registers_[op.b];
    Value c = registers_[op.c];
    const auto work_out = [&](Opcode code, const Value& left, const Value& right) {
        return calculate(code, left, right, horizons_);
    };
    if (op.code == Opcode::select_if_zero) {
        const std::optional<bool> first = is_zero(c, horizons_);
        const Value either =
            a == b ? a : Value{.bits = c.bits, .area = a.area == b.area ? a.area : AreaId{0}};
        return write(op.result, !first ? either : *first ? a : b, op.latency);
    }
    if (op.code == Opcode::insert_top) {
        const Value low = work_out(Opcode::bit_and, a, Value::of(kPointerMask));
        return write(op.result, work_out(Opcode::bit_or, low, Value::of(b.bits << 20U)));
    }
    if (op.code == Opcode::divide_step) {
        // `c` shifts the dividend out and the quotient in; `a` is the remainder so far.
        for (const Value& value : {a, b, c}) horizons_.need_steady(value);
        const bool is_known = a.is_known() && b.is_known() && c.is_known();
        const std::uint32_t rest = a.bits << 1U | c.bits >> 31U;
        const bool fits = rest >= b.bits;
        write(op.c, is_known ? Value::of(c.bits << 1U | (fits ? 1 : 0)) : Value{});
        return write(op.result, is_known ? Value::of(fits ? rest - b.bits : rest) : Value{});
    }
    // The sum is read a cycle after the factors, so that one such operation can follow another.
    for (const Write& arrival : arrivals_[(cycle_ + 1) % kLongestLatency]) {
        if (arrival.id == op.c) c = arrival.value;
    }
    write(op.result,
          work_out(op.code == Opcode::multiply_add ? Opcode::add : Opcode::subtract, c,
                   work_out(Opcode::multiply, a, b)),
          op.latency);
}

void Machine::begin_jump(const Operation& op) {
    if (jump_.slots_left > 0)
        fail("a jump stands in the delay slots of another",
             "every jump is followed by five bundles that always run");
    const Value& condition = registers_[op.a];
    jump_ = {kDelaySlots + 1, true, registers_[op.b]};
    horizons_.need_steady(jump_.target);
    if (op.code == Opcode::return_to) return;
    if (op.code == Opcode::call) {
        const std::uint32_t after = issue_.bundle + kDelaySlots + 1;
        return write(
            op.result,
            after < code_.bundles.size() ? Value::of(code_.bundles[after].address) : Value{},
            op.latency);
    }
    const std::uint32_t target =
        jump_.target.is_known() ? code_.bundle_at(jump_.target.bits) : Code::kNoBundle;
    if (target <= issue_.bundle &&
        (op.code != Opcode::jump || code_.function_names.upper_bound(target) ==
                                        code_.function_names.upper_bound(issue_.bundle)))
        jump_.loop_start = target;
    if (op.code == Opcode::jump) return;
    const std::optional<bool> zero = is_zero(condition, horizons_);
    jump_.is_taken = zero ? *zero == (op.code == Opcode::jump_if_zero)
                          : branches_.is_taken(issue_.bundle, target, condition);
    if (op.code == Opcode::count_down)
        write(op.result, calculate(Opcode::subtract, condition, Value::of(1), horizons_));
}

void Machine::use_lock(const Operation& op) {
    const Value& id = registers_[op.a];
    const Value& value = registers_[op.b];
    const std::optional<bool> is_skipped =
        op.c == reg::untracked ? false : is_zero(registers_[op.c], horizons_);
    if (is_skipped.value_or(false)) return;
    if (!id.is_known() || !value.is_known() || !is_skipped)
        fail("which lock is used, or how, depends on data",
             "give the function's arguments, or its 'cycles' in an overlay");
    horizons_.need_steady(id);
    horizons_.need_steady(value);
    issue_.lock = {op.code == Opcode::acquire, id.bits, static_cast<std::int32_t>(value.bits)};
}

void Machine::use_port(const Operation& op) {
    if (op.c != reg::untracked && is_zero(registers_[op.c], horizons_).value_or(false)) return;
    const bool is_second = is_zero(registers_[op.a], horizons_) == false;
    using enum StreamEndKind;
    const StreamEndKind kind =
        op.code == Opcode::get_stream    ? (is_second ? second_stream_in : stream_in)
        : op.code == Opcode::put_stream  ? (is_second ? second_stream_out : stream_out)
        : op.code == Opcode::get_cascade ? cascade_in
                                         : cascade_out;
    issue_.stream_words[static_cast<unsigned>(kind)] =
        static_cast<std::uint8_t>(std::max<unsigned>(op.access.bytes / kWordBytes, 1));
    if (op.never_waits || (op.c != reg::untracked && !registers_[op.c].is_known()))
        branches_.note({Unknown::Kind::stream_status, issue_.bundle});
    write(op.result, {}, op.latency);
}

void Machine::retire() {
    if (!stores_.empty()) {
        std::erase_if(stores_, [&](const Store& store) {
            if (store.due == cycle_) finish_store(store);
            return store.due == cycle_;
        });
    }
    std::vector<Write>& due = arrivals_[++cycle_ % kLongestLatency];
    for (const Write& arrival : due) registers_[arrival.id] = arrival.value;
    due.clear();
}

void Machine::settle() {
    for (unsigned cycle = 0; cycle < kLongestLatency; ++cycle) retire();
}

void Machine::choose_next() {
    const Bundle& bundle = code_.bundles[issue_.bundle];
    ++next_;
    if (jump_.slots_left > 0 && --jump_.slots_left == 0) {
        if (jump_.loop_start != Code::kNoBundle)
            issue_.loop_end = {jump_.loop_start, jump_.is_taken};
        if (jump_.is_taken) {
            issue_.has_jumped = true;
            target_ = jump_.target;
            next_ = jump_.loop_start != Code::kNoBundle ? jump_.loop_start
                    : target_.is_known()                ? code_.bundle_at(target_.bits)
                                                        : Code::kNoBundle;
            return;
        }
    }
    if (registers_[reg::le].bits == bundle.address && registers_[reg::le].is_known())
        end_hardware_pass();
    if (bundle.ends_section && next_ > issue_.bundle && !issue_.is_done)
        fail("the code ends without having returned",
             "the file is cut short, or the function lacks 'ret lr' and the five bundles after it");
}

void Machine::end_hardware_pass() {
    Value& count = registers_[reg::lc];
    if (!count.is_known())
        count = Value::of(static_cast<std::uint32_t>(
            std::min<std::uint64_t>(branches_.passes_of(issue_.bundle, count), INT32_MAX)));
    // Chess also runs through the last bundle of a loop that is over.
    if (code_.is_chess_listing && count.bits == 0) return;
    if (static_cast<std::int32_t>(count.bits) <= 0)
        fail(fmt::format("a hardware loop has the count {}", static_cast<std::int32_t>(count.bits)),
             "the compiler pipelined it for a least number of passes; check the sizes that the "
             "function is given");
    const Value& start = registers_[reg::ls];
    const std::uint32_t first = start.is_known() ? code_.bundle_at(start.bits) : Code::kNoBundle;
    if (first > issue_.bundle)
        fail("a hardware loop ends that has no start", "'ls' must name its first bundle");
    count = calculate(Opcode::subtract, count, Value::of(1), horizons_);
    issue_.loop_end = {first, is_zero(count, horizons_) == false, true};
    if (issue_.loop_end->repeats) next_ = first;
}

void Machine::return_from_call(const Value& result) {
    // The calling conventions, from llvm-aie's AIE2CallingConv.td and AIE2PCallingConv.td. A call
    // stands in a hardware loop only if the function leaves that loop alone.
    const int first_kept = reg::r + (code_.isa == Isa::aie2p ? 8 : 16);
    for (Register id = 0; id < reg::carry; ++id) {
        const bool is_kept =
            (code_.isa == Isa::aie ? id == reg::r + 4 || id == reg::r + 10 || id == reg::r + 11
                                   : id >= first_kept && id < first_kept + 8) ||
            id == reg::p + 6 || id == reg::p + 7 || id >= reg::sp;
        if (!is_kept) set(id, {});
    }
    registers_[reg::r] = result;
    target_ = registers_[reg::lr];
    next_ = target_.is_known() ? code_.bundle_at(target_.bits) : Code::kNoBundle;
}

Machine::State Machine::state() {
    State state{
        {},
        {next_, jump_.slots_left, branches_.is_counting() ? static_cast<std::int64_t>(cycle_) : 0}};
    for (Register id = 0; id < reg::kCount; ++id) state.values.push_back(&registers_[id]);
    for (unsigned ahead = 1; ahead < kLongestLatency; ++ahead) {
        for (Write& arrival : arrivals_[(cycle_ + ahead) % kLongestLatency]) {
            state.layout.insert(state.layout.end(), {ahead, arrival.id});
            state.values.push_back(&arrival.value);
        }
    }
    for (const Store& store : stores_)
        state.layout.insert(state.layout.end(),
                            {static_cast<std::int64_t>(store.due - cycle_), store.access.offset});
    for (std::vector<Value>& words : memory_.words()) {
        state.layout.push_back(std::ssize(words));
        for (Value& word : words) state.values.push_back(&word);
    }
    return state;
}

}  // namespace aiestall::assembly
