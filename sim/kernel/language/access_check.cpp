#include "sim/kernel/language/access_check.h"

#include <numeric>
#include <set>

#include "models/base/stepper.h"

namespace aiestall {
namespace {

std::string decimal(Wide value) {
    return std::to_string(static_cast<std::int64_t>(std::clamp<Wide>(value, INT64_MIN, INT64_MAX)));
}

/// Follows the pointers through calls. From its second pass on, a loop changes each pointer by the
/// same amount in every pass, so its first two passes and its last stand for all of them.
class AccessChecker {
public:
    AccessChecker(const KernelFunction& function, const Device& device, Bytes stack_bytes,
                  Diagnostics& diagnostics)
        : function_(function),
          body_(function.body),
          device_(device),
          stack_bytes_(stack_bytes),
          diagnostics_(diagnostics),
          state_(body_.pointers.size() + function.ports.size()) {}

    void check_call(std::uint64_t call) {
        for (std::size_t index = 0; index < body_.pointers.size(); ++index) {
            state_[index] = body_.pointers[index].start;
        }
        if (!reported_.empty() && call > 1) return;
        Stepper stepper;
        stepper.begin(body_, {}, call);
        for (Stepper::Next next; (next = stepper.fetch(*this)) != Stepper::Next::end;) {
            if (next == Stepper::Next::bundle) execute(stepper.bundle());
        }
    }

    // As the Stepper's client.
    [[nodiscard]] static bool is_draining() { return false; }
    void move(const PointerOp& op) {
        if (op.kind == PointerOp::Kind::move_to) state_[op.pointer] = 0;
        state_[op.pointer] += op.step;
    }
    void begin_loop(std::uint64_t /*passes*/) { after_first_passes_.emplace_back(); }
    void end_pass(std::uint64_t& passes_left) {
        std::vector<Wide>& first = after_first_passes_.back();
        if (passes_left == 0) return after_first_passes_.pop_back();
        if (first.empty()) {
            first = state_;
            return;
        }
        for (std::size_t index = 0; index < state_.size(); ++index)
            state_[index] += (state_[index] - first[index]) * (passes_left - 1);
        passes_left = 1;
    }

    /// What, beside the call's number, decides how the next call goes.
    [[nodiscard]] std::vector<Wide> halves_held() const {
        return {state_.begin() + static_cast<std::ptrdiff_t>(body_.pointers.size()), state_.end()};
    }
    void restore(const std::vector<Wide>& halves) {
        std::ranges::copy(halves, state_.end() - static_cast<std::ptrdiff_t>(halves.size()));
    }

private:
    Wide& held(PortIndex port) { return state_[body_.pointers.size() + port]; }

    void execute(const Instruction& instruction) {
        if (instruction.acquires) {
            ++held(*instruction.acquires);
            for (std::size_t index = 0; index < body_.pointers.size(); ++index) {
                const Pointer& pointer = body_.pointers[index];
                if (pointer.port == *instruction.acquires) state_[index] = pointer.start;
            }
        }
        for (const PointerOp& op : instruction.pointer_ops) {
            if (op.is_access()) check(op);
            move(op);
        }
        if (instruction.releases && --held(*instruction.releases) < 0) {
            held(*instruction.releases) = 0;
            const std::string& name = function_.ports[*instruction.releases].name;
            report(instruction.where, fmt::format("'{}' is released while it is not held", name),
                   fmt::format("each 'release {0}' needs an 'acquire {0}' before it", name));
        }
    }

    void check(const PointerOp& op) {
        const Pointer& pointer = body_.pointers[op.pointer];
        const bool on_stack = pointer.port == function_.stack_port();
        const Wide size = on_stack ? stack_bytes_ : function_.ports[pointer.port].half_bytes();
        const Wide offset = op.kind == PointerOp::Kind::gather ? 0 : state_[op.pointer] + op.at;
        const Bytes alignment = device_.alignment_of(op.bytes);
        const bool inside = offset >= 0 && offset + op.bytes <= size;
        const auto name = [&] {
            return on_stack ? "the stack" : "'" + function_.ports[pointer.port].name + "'";
        };
        const Location& where = body_.sites[op.site];
        if (!on_stack && function_.ports[pointer.port].async && held(pointer.port) <= 0) {
            report(where, fmt::format("{} is async, and is used while it is not held", name()),
                   "put an 'acquire' before this access, and the 'release' after it");
        } else if (op.bytes > size) {
            report(where,
                   fmt::format("this access of {} bytes is outside {}, which has only {}", op.bytes,
                               name(), decimal(size)),
                   "narrow the access with bytes=, or enlarge the memory");
        } else if (!inside && !pointer.circular) {
            report(
                where,
                fmt::format("this access goes outside {}: it reaches bytes {} to {}, of {}", name(),
                            decimal(offset), decimal(offset + op.bytes - 1), decimal(size)),
                "check the loop counts and step=, or let the pointer wrap with circular: true");
        } else if (offset % alignment != 0) {
            report(
                where,
                fmt::format("this access is misaligned: {} bytes at offset {} of {}", op.bytes,
                            decimal(offset), name()),
                fmt::format("on {} its offset must be a multiple of {}", device_.name, alignment));
        } else if (!inside && size % alignment != 0) {
            report(where,
                   fmt::format("this access is misaligned once it wraps: {} has {} bytes", name(),
                               decimal(size)),
                   fmt::format("make the size a multiple of {}", alignment));
        } else if (!inside && on_stack && pointer.name == "stack") {
            warn_of_overrun(op, offset);
        }
    }

    // A pointer that steps on may only stand for many spills, but an `at` names its place.
    void warn_of_overrun(const PointerOp& op, Wide offset) {
        const Location& where = body_.sites[op.site];
        if (function_.body.source != ProgramSource::overlay || !overruns_.insert(op.site).second)
            return;
        diagnostics_.add(
            {.where = where,
             .problem = fmt::format("this access overruns the stack: it reaches byte {}, of {}",
                                    decimal(offset), stack_bytes_),
             .hint = "here it wraps, but on the device it would hit what lies next; give the "
                     "kernel a larger 'stack', or bring the pointer back with 'move'",
             .severity = Severity::warning,
             .rule = "stack_overrun",
             .is_unbuildable = std::cmp_greater(op.at + std::int64_t{op.bytes}, stack_bytes_)});
    }

    void report(const Location& where, std::string problem, std::string hint) {
        if (!reported_.emplace(where.line, where.column).second) return;
        diagnostics_.error(where, std::move(problem), std::move(hint));
    }

    const KernelFunction& function_;
    const Function& body_;
    const Device& device_;
    Bytes stack_bytes_;
    std::set<std::uint32_t> overruns_;
    Diagnostics& diagnostics_;
    std::vector<Wide> state_;  // Each pointer's offset, then the halves held of each port.
    std::vector<std::vector<Wide>> after_first_passes_;  // The state, for each open loop.
    std::set<std::pair<int, int>> reported_;
};

}  // namespace

void check_accesses(const KernelFunction& function, const Device& device, Bytes stack_bytes,
                    std::uint64_t calls, Diagnostics& diagnostics) {
    if (function.body.source == ProgramSource::compiled) return;
    // Calls differ only in the `every` blocks that they run, and those recur. The first few rounds
    // of that pattern show a lock that is released more often than it is acquired.
    constexpr std::uint64_t kRounds = 4;
    constexpr std::uint64_t kMostCalls = 100'000;
    std::set<std::uint64_t> intervals;
    std::uint64_t period = 1;
    for (const Instruction& instruction : function.body.code) {
        if (instruction.kind != Instruction::Kind::every) continue;
        intervals.insert(instruction.count);
        period = std::min(std::lcm(period, std::min(instruction.count, kMostCalls)), kMostCalls);
    }

    AccessChecker checker(function, device, stack_bytes, diagnostics);
    using Halves = std::vector<Wide>;
    std::map<std::pair<std::vector<bool>, Halves>, Halves> seen;
    const std::uint64_t followed = std::min({calls, kRounds * period, kMostCalls});
    for (std::uint64_t call = 1; call <= followed; ++call) {
        std::vector<bool> blocks;
        blocks.reserve(intervals.size());
        for (const std::uint64_t interval : intervals) blocks.push_back(call % interval == 0);
        const auto [known, is_new] = seen.try_emplace({blocks, checker.halves_held()});
        if (is_new) {
            checker.check_call(call);
            known->second = checker.halves_held();
        }
        checker.restore(known->second);
    }
    for (const std::uint64_t interval : intervals) {
        if (interval > followed && interval <= calls) checker.check_call(interval);
    }
}

}  // namespace aiestall
