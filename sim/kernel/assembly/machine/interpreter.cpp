#include "sim/kernel/assembly/machine/interpreter.h"

#include <fmt/format.h>

#include <algorithm>

namespace aiestall::assembly {
namespace {

/// A pipelined loop loads for passes that never come, but not this often.
constexpr std::uint64_t kLoadsAhead = 64;

/// The divisions of compiler-rt decide loop counts, so an object's calls to them get their result.
Value result_of(std::string_view routine, const Value& a, const Value& b) {
    if (!a.is_known() || !b.is_known() || b.bits == 0 || a.proof > 0 || b.proof > 0) return {};
    const bool is_signed = routine == "__divsi3" || routine == "__modsi3";
    if (!is_signed && routine != "__udivsi3" && routine != "__umodsi3") return {};
    const auto wide = [&](const Value& value) {
        return is_signed ? std::int64_t{static_cast<std::int32_t>(value.bits)} : value.bits;
    };
    return Value::of(static_cast<std::uint32_t>(routine.ends_with("divsi3") ? wide(a) / wide(b)
                                                                            : wide(a) % wide(b)));
}

}  // namespace

Interpreter::Interpreter(const Code& code, const Settlements& settlements, bool shifts_events)
    : code_(code),
      settlements_(settlements),
      machine_(code, settlements),
      recorder_(code.isa, shifts_events),
      pass_starts_(code.bundles.size()) {
    profile_.executions.resize(code.bundles.size());
}

AreaId Interpreter::add_stack(Bytes bytes, Bytes offset, std::uint32_t address) {
    address = code_.stack_address.value_or(address);
    const AreaId stack = machine_.memory().add(
        {Area::Kind::stack, "stack", address, bytes > 0 ? bytes : code_.stack_bytes, true});
    machine_.set(reg::sp, Value::of(address + offset, stack));
    return stack;
}

const Issue& Interpreter::step() {
    if (++steps_ > limits::kInterpretedBundles)
        machine_.fail(fmt::format("the code has run {} bundles, and has not returned",
                                  grouped(limits::kInterpretedBundles)),
                      "check its arguments for an endless loop; if a call is really that long, "
                      "give its 'cycles' in an overlay");
    return machine_.step();
}

void Interpreter::blame_a_guess(const Diagnostic& fault) {
    const std::vector<Unknown>& unknowns = machine_.branches().unknowns();
    const auto guess = std::ranges::find_if(
        unknowns, [](const Unknown& unknown) { return unknown.kind <= Unknown::Kind::loop_count; });
    const bool is_unreadable =
        machine_.next() < code_.bundles.size() && !code_.bundles[machine_.next()].fault.empty();
    if (guess == unknowns.end() || is_unreadable) return;
    throw LostTrack{
        code_.where(guess->bundle),
        fmt::format("a branch at {} depends on data, and on the way that was guessed, {}",
                    code_.place_of(guess->bundle), fault.problem)};
}

void Interpreter::record(const Issue& issue, bool with_lock) {
    last_bundle_ = issue.bundle;
    ++profile_.cycles;
    ++profile_.executions[issue.bundle];
    for (const MemoryAccess& access : issue.accesses) count_access(access);
    if (issue.loop_end) count_pass(issue);
    if (!recorder_.add(issue, with_lock))
        machine_.fail("more accesses reach memory in one cycle than a core has ports",
                      "a bundle has two loads and a store, and a store that converts comes later");
    if (recorder_.size() > limits::kInstructions)
        machine_.fail("the code has made too many accesses that follow no pattern",
                      "give the function's 'cycles' or a 'program' in an overlay");
}

void Interpreter::count_access(const MemoryAccess& access) {
    if (profile_.uses.size() <= access.area) profile_.uses.resize(access.area + 1);
    Profile::Use& use = profile_.uses[access.area];
    ++use.by_unit[access.unit];
    if (!access.has_address) {
        ++use.without_address;
        return;
    }
    const std::int32_t end = access.offset + access.bytes;
    use.lowest = std::min(use.lowest, access.offset);
    use.end = std::max(use.end, end);
    const Bytes bytes = machine_.memory().areas()[access.area - 1].bytes;
    if (bytes == 0 || use.stores_outside || (end > 0 && std::cmp_less(access.offset, bytes)))
        return;
    use.stores_outside = access.unit == kStoreUnit;
    if (use.stores_outside || ++use.stray_loads == kLoadsAhead + 1) use.stray_bundle = last_bundle_;
}

void Interpreter::count_pass(const Issue& issue) {
    Profile::Loop& loop = profile_.loops[issue.bundle];
    loop.first_bundle = issue.loop_end->first_bundle;
    loop.is_hardware = issue.loop_end->is_hardware;
    ++loop.passes;
    loop.exits += issue.loop_end->repeats ? 0 : 1;
    const std::uint64_t start =
        std::exchange(pass_starts_[issue.bundle], issue.loop_end->repeats ? profile_.cycles : 0);
    if (start == 0) return;
    ++loop.timed_passes;
    loop.timed_cycles += profile_.cycles - start;
}

void Interpreter::stand_in_for(const std::string& routine) {
    const auto given = settlements_.routines.find(routine);
    // With no better figure it takes what any function must: a return and its delay slots.
    const std::uint64_t cycles =
        given != settlements_.routines.end() ? given->second : 1 + kDelaySlots;
    if (given != settlements_.routines.end()) {
        profile_.settled.insert(routine);
    } else {
        machine_.branches().note({Unknown::Kind::routine, last_bundle_ - kDelaySlots, routine});
    }
    profile_.cycles += cycles;
    recorder_.pause(last_bundle_, cycles);
    machine_.settle();
    // Such as `memcpy` write where their first pointer points; arithmetic has none.
    const AreaId written = routine.starts_with("__") ? 0 : machine_.locate(machine_[reg::p]).first;
    if (written != 0 && machine_.memory().areas()[written - 1].kind == Area::Kind::stack) {
        machine_.memory().forget_arrays(written);
    } else if (written != 0) {
        machine_.memory().forget(written);
    }
    const Register first = code_.isa == Isa::aie ? reg::r + 6 : reg::r + 1;
    machine_.return_from_call(result_of(routine, machine_[first], machine_[first + 1]));
}

bool Interpreter::follow_jump() {
    if (machine_.next() != Code::kNoBundle) {
        if (settlements_.routines.empty()) return true;
        const auto function = code_.function_names.find(machine_.next());
        if (function == code_.function_names.end() ||
            !settlements_.routines.contains(function->second))
            return true;
        stand_in_for(function->second);
    } else if (const Section* undefined = code_.undefined_at(machine_.target().bits);
               undefined != nullptr && machine_.target().is_known()) {
        stand_in_for(undefined->name);
    }
    if (machine_.next() != Code::kNoBundle) return true;
    if (!machine_.target().is_known())
        throw LostTrack{
            code_.where(last_bundle_),
            fmt::format("a jump before {} goes where data says", code_.place_of(last_bundle_))};
    if (machine_.target().bits == Machine::kOutside) return false;
    machine_.fail(
        fmt::format("a jump goes to {:#x}, where no bundle starts", machine_.target().bits),
        machine_.target().bits == 0 ? "an object's listing needs its relocations: llvm-objdump -dr"
                                    : "the file is cut short; give all of the code");
}

Profile Interpreter::finish() {
    profile_.unknowns = machine_.branches().unknowns();
    profile_.settled.insert(machine_.branches().settled().begin(),
                            machine_.branches().settled().end());
    profile_.uses.resize(machine_.memory().areas().size() + 1);
    return std::move(profile_);
}

}  // namespace aiestall::assembly
