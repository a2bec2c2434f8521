#include "sim/kernel/assembly/machine/call.h"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>

#include "sim/kernel/assembly/core_view.h"
#include "sim/support/expression.h"

namespace aiestall::assembly {
namespace {

constexpr Register kNumberArguments = 10;  // As far as any generation uses `r` for them.
constexpr std::int32_t kStackArgumentBytes = 1024;
// The buffers get addresses of our own, so that code can compare and align its pointers.
constexpr std::uint32_t kFirstBuffer = 0xC0000;
constexpr std::uint32_t kMadeUpStack = 0x10000;
constexpr std::uint32_t kAlignment = 64;
constexpr Bytes kBytesIfUnknown = 0x8000;
/// The calls that are kept for later loads, such as the points of a sweep, hold at most so many
/// items.
constexpr std::size_t kMostKeptItems = 1'000'000;

void pass_arguments(Interpreter& interpreter, const CallRequest& request) {
    Machine& machine = interpreter.machine();
    // The last place has the lowest address, if any lies on the stack.
    const auto below = static_cast<Bytes>(
        request.arguments.empty() ? 0 : request.arguments.rbegin()->first.below_sp);
    const Bytes entry = std::max(request.stack_offset, round_up(below, kAlignment));
    const AreaId stack = interpreter.add_stack(request.stack_bytes, entry, kMadeUpStack);
    std::uint32_t address = kFirstBuffer;
    for (Area buffer : request.buffers) {
        buffer.address += address;
        address = round_up(buffer.address + (buffer.bytes > 0 ? buffer.bytes : kBytesIfUnknown),
                           kAlignment);
        machine.memory().add(std::move(buffer));
    }
    for (Register id = 0; id < kNumberArguments; ++id)
        machine.set(reg::r + id, {.bits = reg::r + id + 1U});
    for (const auto& [place, argument] : request.arguments) {
        const auto area = static_cast<AreaId>(!argument.buffer ? 0
                                              : *argument.buffer == Argument::kStack
                                                  ? stack
                                                  : stack + 1 + *argument.buffer);
        const std::uint32_t base = area == 0 ? 0 : machine.memory().area(area).address;
        const Value value =
            argument.number ? Value::of(base + *argument.number, area) : Value{.area = area};
        if (place.id == reg::untracked) {
            machine.memory().store(stack, static_cast<std::int32_t>(entry) - place.below_sp,
                                   kWordBytes, value);
        } else if (argument.number || area != 0) {
            machine.set(place.id, reg::is_narrow(place.id)
                                      ? Value{value.bits & 0xFFFFF, 0, area, value.known_bytes}
                                      : value);
        }
    }
}

void run_up_to(Interpreter& interpreter, const Code& code, std::uint32_t entry) {
    Machine& machine = interpreter.machine();
    // Only a graph's listing has segments for its buffers.
    const CoreView view(code.isa);
    for (std::uint32_t address = view.first_address(); !code.sync_address && view.contains(address);
         address += view.window_bytes())
        machine.memory().add(
            {Area::Kind::buffer, fmt::format("{:#x}", address), address, view.window_bytes()});
    interpreter.add_stack(0, 0, kMadeUpStack);
    machine.set_sync_word(1, 1);  // One iteration.
    for (bool has_jumped = true; machine.next() != entry || !has_jumped;) {
        const Issue& issue = interpreter.step();
        has_jumped = issue.has_jumped;
        if (issue.is_done || (has_jumped && !interpreter.follow_jump()))
            throw LostTrack{
                code.where(entry),
                "the core ends without having called it; give its arguments with --arg"};
    }
    machine.set(reg::lr, Value::of(Machine::kOutside));
}

CallRecord run(const std::shared_ptr<const Code>& code, std::uint32_t entry,
               const CallRequest& request) {
    Interpreter interpreter(*code, request.settlements, true);
    Machine& machine = interpreter.machine();
    if (!request.runs_from_start) {
        pass_arguments(interpreter, request);
        machine.go_to(entry);
    }
    if (request.knows_history) machine.memory().clear_bss();
    machine.memory().assign(request.variables, false);
    CallRecord record{code};
    try {
        interpreter.guard([&] {
            if (request.runs_from_start) run_up_to(interpreter, *code, entry);
            bool may_end = !code->sync_address;
            for (bool goes_on = true; goes_on;) {
                const Issue& issue = interpreter.step();
                interpreter.record(issue, true);
                if (issue.is_done) machine.set_sync_word(0, 1);  // The host ends it.
                goes_on = !(issue.is_done && std::exchange(may_end, true)) &&
                          (!issue.has_jumped || interpreter.follow_jump());
            }
        });
        record.trace = interpreter.recorder().take();
    } catch (const LostTrack& lost) {
        record.lost = lost;
    }
    machine.settle();
    const auto number_in = [&](const Value& value) {
        const bool is_sure =
            value.is_known() && value.area == 0 && machine.branches().unknowns().empty();
        return is_sure ? std::optional(value.bits) : std::nullopt;
    };
    record.result = number_in(machine[reg::r]);
    record.areas = machine.memory().areas();
    for (const auto& entry : machine.memory().data_read()) record.data_read.insert(entry.first);
    for (const auto& [word, value] : machine.memory().data_written())
        record.data_written[word] = number_in(value);
    record.profile = interpreter.finish();
    return record;
}

/// Routines that branch on data, such as those of soft floating point, go the same guessed way in
/// every call. So where they make a call too long to run, the length of that way stands in for
/// each.
CallRecord run_within_limit(const std::shared_ptr<const Code>& code, std::uint32_t entry,
                            CallRequest request) {
    CallRecord whole = run(code, entry, request);
    if (!whole.lost || whole.profile.cycles < limits::kInterpretedBundles) return whole;
    const Settlements given = request.settlements;
    for (const Unknown& unknown : whole.profile.unknowns) {
        const std::string routine = code->function_of(unknown.bundle);
        if (routine == request.function || !routine.starts_with("__") ||
            request.settlements.routines.contains(routine))
            continue;
        const CallRecord alone =
            run(code, code->functions.at(routine), {.function = routine, .settlements = given});
        if (!alone.lost) request.settlements.routines[routine] = alone.profile.cycles;
    }
    if (request.settlements == given) return whole;
    CallRecord shorter = run(code, entry, request);
    for (const Unknown& unknown : whole.profile.unknowns) {
        if (std::ranges::count(shorter.profile.unknowns, unknown.bundle, &Unknown::bundle) == 0)
            shorter.profile.unknowns.push_back(unknown);
    }
    return shorter;
}

/// A variable that a call reads and then writes has its first value only in the first call.
CallRecord run_any_call(const std::shared_ptr<const Code>& code, std::uint32_t entry,
                        CallRequest request) {
    for (;;) {
        CallRecord record = run_within_limit(code, entry, request);
        const std::size_t before = request.variables.size();
        for (const DataWord& word : record.data_read) {
            if (!request.knows_history && !request.runs_from_start &&
                record.data_written.contains(word))
                request.variables[word];
        }
        if (request.variables.size() == before) return record;
    }
}

/// Whether `code` has every bundle that `record` ran, `shift` bundles further on, and the same
/// data.
bool is_same_code(const CallRecord& record, const Code& code, std::int64_t shift) {
    const Code& first = *record.code;
    if (&first == &code) return true;
    if (first.isa != code.isa || first.stack_address != code.stack_address || record.lost)
        return false;
    for (std::uint32_t index = 0; index < first.bundles.size(); ++index) {
        if (record.profile.executions[index] == 0) continue;
        if (index + shift < 0 || index + shift >= std::ssize(code.bundles)) return false;
        const Bundle& theirs = first.bundles[index];
        const Bundle& ours = code.bundles[index + shift];
        const auto is_same = [&](Operation one, const Operation& other) {
            const std::uint32_t target = first.bundle_at(one.constant);
            const bool is_moved =
                target != Code::kNoBundle && code.bundle_at(other.constant) == target + shift;
            const bool is_jump =
                one.code >= Opcode::jump && one.code <= Opcode::return_to && one.b == reg::constant;
            if (is_jump && target != Code::kNoBundle && !is_moved) return false;
            if (is_moved && (is_jump || reg::is_narrow(one.result))) one.constant = other.constant;
            return one == other;
        };
        if (theirs.is_vector_work != ours.is_vector_work ||
            !std::ranges::equal(theirs.operations, ours.operations, is_same))
            return false;
    }
    for (std::size_t index = 0; index < first.sections.size(); ++index) {
        const Section& section = first.sections[index];
        const bool is_used =
            section.kind == Section::Kind::undefined || record.profile.uses[index + 1].is_used();
        if (is_used && std::ranges::count(code.sections, section) == 0) return false;
    }
    return true;
}

}  // namespace

std::optional<ArgumentPlace> ArgumentPlace::named(std::string_view text) {
    const std::string word = fold(text);
    const std::size_t digits = std::min(word.find_first_of("0123456789"), word.size());
    const std::string_view kind = std::string_view(word).substr(0, digits);
    const std::int64_t number = parse_integer(word.substr(digits)).value_or(-1);
    if (number < 0) return {};
    if (kind == "p" && number < 8) return ArgumentPlace{static_cast<Register>(reg::p + number)};
    if (kind == "r" && number < 32) return ArgumentPlace{static_cast<Register>(reg::r + number)};
    if (kind == "sp_" && number > 0 && number % kWordBytes == 0 && number <= kStackArgumentBytes)
        return ArgumentPlace{reg::untracked, static_cast<std::int32_t>(number)};
    return {};
}

std::string ArgumentPlace::name() const {
    if (id == reg::untracked) return fmt::format("sp-{}", below_sp);
    return id >= reg::p ? fmt::format("p{}", id - reg::p) : fmt::format("r{}", id - reg::r);
}

ArgumentPlace CallingConvention::next(bool is_pointer) {
    if (is_pointer && pointers_ < kPointerArguments)
        return {static_cast<Register>(reg::p + pointers_++)};
    const auto [first, count] = isa_ == Isa::aie ? std::pair(6, 4) : std::pair(0, 8);
    if (!is_pointer && numbers_ < count)
        return {static_cast<Register>(reg::r + first + numbers_++)};
    return {reg::untracked, below_sp_ += kWordBytes};
}

std::uint32_t find_function(const Code& code, const std::string& name, const Location& where) {
    if (const auto found = code.functions.find(name); found != code.functions.end())
        return found->second;
    std::vector<std::string> names;
    names.reserve(code.functions.size());
    for (const auto& entry : code.functions) names.push_back(entry.first);
    throw InputError(
        where,
        fmt::format("{} has no function '{}'",
                    where.file == code.file.file ? "this file" : *code.file.file, name),
        suggest(name, names, "functions"));
}

CompiledCall interpret_call(const std::shared_ptr<const Code>& code, const CallRequest& request) {
    struct Known {
        std::shared_ptr<const CallRecord> record;
        std::uint32_t entry = 0;
    };
    static std::mutex mutex;
    static std::multimap<CallRequest, Known> known;
    static std::size_t kept_items = 0;

    const std::uint32_t entry = find_function(*code, request.function, code->file);
    const std::scoped_lock lock(mutex);
    for (auto [at, end] = known.equal_range(request); at != end; ++at) {
        const auto shift = static_cast<std::int32_t>(entry - at->second.entry);
        if (request.runs_from_start ? at->second.record->code == code
                                    : is_same_code(*at->second.record, *code, shift))
            return {at->second.record, code, shift};
    }
    const auto record = std::make_shared<const CallRecord>(run_any_call(code, entry, request));
    if ((kept_items += record->trace.size() + code->bundles.size()) > kMostKeptItems) {
        known.clear();
        kept_items = 0;
    }
    known.emplace(request, Known{record, entry});
    return {record, code};
}

}  // namespace aiestall::assembly
