#include "sim/kernel/assembly/machine/main_program.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/kernel/assembly/machine/loop_prover.h"

namespace aiestall::assembly {
namespace {

using Steps = std::vector<MainStep>;

/// A loop with no lock and no call in it is inline code, unless it goes on for longer than this.
constexpr std::uint64_t kLongInlineLoop = 250'000;

/// Takes into each loop the passes that were run one by one, before and after it.
Steps with_whole_loops(Steps steps) {
    Steps merged;
    for (auto step = steps.begin(); step != steps.end(); ++step) {
        if (step->kind != MainStep::Kind::loop) {
            merged.push_back(std::move(*step));
            continue;
        }
        MainStep loop = std::move(*step);
        const auto length = std::ssize(loop.body);
        const auto add_pass = [&] { loop.count += loop.count == kEndless ? 0 : 1; };
        for (; std::ssize(merged) >= length &&
               std::equal(merged.end() - length, merged.end(), loop.body.begin());
             add_pass())
            merged.resize(merged.size() - length);
        for (; steps.end() - step > length &&
               std::equal(loop.body.begin(), loop.body.end(), step + 1);
             add_pass())
            step += length;
        merged.push_back(std::move(loop));
    }
    return merged;
}

class MainInterpreter {
public:
    MainInterpreter(const Code& code, const MainRequest& request)
        : code_(code),
          request_(request),
          interpreter_(code, request.settlements, false),
          machine_(interpreter_.machine()),
          prover_(machine_),
          stack_(interpreter_.add_stack(request.stack_bytes, 0, request.stack_address)),
          last_runs_(code.bundles.size()) {
        machine_.memory().clear_bss();
        for (const Area& buffer : request.buffers) {
            const auto section = std::ranges::find(code.sections, buffer.name, &Section::name);
            if (code.is_linked && section == code.sections.end() && buffer.address != 0 &&
                (!code.stack_address || code.is_chess_listing))
                machine_.memory().add(buffer);
            if (section == code.sections.end()) continue;
            Area& area =
                machine_.memory().area(static_cast<AreaId>(section - code.sections.begin() + 1));
            area = buffer;
            area.address = section->address;
        }
        for (const auto& [name, places] : request.kernels) {
            if (const auto function = code.functions.find(name); function != code.functions.end())
                kernels_[code.bundles[function->second].address] = name;
            if (const auto section = std::ranges::find(code.sections, name, &Section::name);
                section != code.sections.end())
                kernels_[section->address] = name;
        }
    }

    MainRecord run() {
        machine_.go_to(find_function(code_, request_.entry, code_.file));
        interpreter_.guard([&] {
            while (run_bundle()) continue;
        });
        end_stretch();
        record_.steps = with_whole_loops(std::move(record_.steps));
        record_.areas = machine_.memory().areas();
        record_.profile = interpreter_.finish();
        return std::move(record_);
    }

private:
    /// Returns whether the core goes on.
    bool run_bundle() {
        const Issue& issue = interpreter_.step();
        if (issue.lock && issue.lock->acquires)
            add({.kind = MainStep::Kind::lock, .lock = *issue.lock});
        interpreter_.record(issue, false);
        last_runs_[issue.bundle] = cycles();
        touches_data_ =
            touches_data_ || issue.stream_words != StreamWords{} || issue.events != 0 ||
            std::ranges::any_of(issue.accesses, [&](const MemoryAccess& access) {
                return access.area == 0 || !machine_.memory().areas()[access.area - 1].is_tracked;
            });
        if (issue.lock && !issue.lock->acquires)
            add({.kind = MainStep::Kind::lock, .lock = *issue.lock});
        if (issue.is_done || (issue.loop_end && !end_pass(issue))) return false;
        if (!issue.has_jumped) return true;
        if (const auto kernel = kernels_.find(machine_.target().bits);
            kernel != kernels_.end() && machine_.target().is_known())
            call(kernel->second);
        return interpreter_.follow_jump();
    }

    [[nodiscard]] std::uint64_t cycles() { return interpreter_.profile().cycles; }

    /// Makes a step of the bundles since the last one.
    void end_stretch() {
        const std::uint64_t length = cycles() - std::exchange(stretch_start_, cycles());
        Trace trace = interpreter_.recorder().take();
        const std::size_t guesses = machine_.branches().unknowns().size();
        const bool has_guessed = std::exchange(guesses_, guesses) != guesses;
        if (length == 0) return;
        // A small buffer holds counters and parameters, unless a loop works through it.
        const bool loops_over_buffer = std::ranges::any_of(trace, [&](const TraceItem& item) {
            return item.kind == TraceItem::Kind::access && item.depth > 0 && item.id != stack_;
        });
        if (!std::exchange(touches_data_, false) && !loops_over_buffer && !has_guessed &&
            !stretches_.contains(trace))
            return record_.steps.push_back({MainStep::Kind::wrapper, length});
        const auto [known, is_new] = stretches_.try_emplace(trace, record_.inline_code.size());
        if (is_new) {
            items_ += trace.size();
            record_.inline_code.push_back(std::move(trace));
        }
        record_.steps.push_back({.kind = MainStep::Kind::inline_code, .id = known->second});
    }

    void add(MainStep step) {
        end_stretch();
        last_step_ = cycles();
        record_.steps.push_back(std::move(step));
    }

    bool end_pass(const Issue& issue) {
        const auto entered = loop_starts_.try_emplace(issue.bundle, cycles()).first;
        const bool is_long = cycles() - entered->second > kLongInlineLoop;
        if (!issue.loop_end->repeats) loop_starts_.erase(entered);
        loop_starts_.erase(loop_starts_.lower_bound(issue.loop_end->first_bundle),
                           loop_starts_.lower_bound(issue.bundle));
        if (!is_long && last_step_ + 1 < last_runs_[issue.loop_end->first_bundle]) return true;

        end_stretch();
        Steps& steps = record_.steps;
        if (steps.size() > limits::kMainSteps || items_ > limits::kInstructions)
            throw LostTrack{code_.where(issue.bundle),
                            fmt::format("the passes of the loop that ends at {} do not repeat",
                                        code_.place_of(issue.bundle))};
        const std::optional<LoopProver::Repetition> repetition =
            prover_.end_pass(issue, steps.size());
        if (!repetition) return true;
        const bool never_ends = repetition->periods == kEndless ||
                                (request_.runs_for_ever && repetition->periods >= kEndlessPeriods);
        const auto start = steps.begin() + static_cast<std::ptrdiff_t>(repetition->start);
        MainStep loop{.kind = MainStep::Kind::loop,
                      .count = never_ends ? kEndless : repetition->periods,
                      .body = with_whole_loops(
                          {std::make_move_iterator(start), std::make_move_iterator(steps.end())})};
        steps.erase(start, steps.end());
        steps.push_back(std::move(loop));
        return !never_ends;
    }

    /// With `hides_drift`, what differs from one period of a proof to the next is unknown.
    /// `drifting` gets those values.
    KernelCall read_call(const std::string& name, bool hides_drift, std::vector<Value>& drifting) {
        const std::int32_t sp = machine_.locate(machine_[reg::sp]).second;
        KernelCall call{name, {}, static_cast<Bytes>(std::max(sp, 0))};
        const auto is_usable = [&](const Value& value) {
            if (value.proof > 0) drifting.push_back(value);
            return value.is_known() && (value.proof == 0 || !hides_drift);
        };
        for (const ArgumentPlace place : request_.kernels.at(name)) {
            const Value value =
                place.id != reg::untracked
                    ? machine_[place.id]
                    : machine_.memory().load(stack_, sp - place.below_sp, kWordBytes, false);
            KernelCall::Passed& passed = call.arguments[place];
            const bool is_pointer = place.id >= reg::p;
            const auto [area, offset] =
                is_pointer ? machine_.locate(value) : std::pair(AreaId{0}, 0);
            if (area == 0) {
                if (is_usable(value)) passed.number = value.bits;
                continue;
            }
            machine_.horizons().need_steady(value);
            if (value.is_known()) passed.number = offset;
            Area& memory = passed.memory.emplace(machine_.memory().areas()[area - 1]);
            memory.words.clear();
            for (Bytes at = 0;
                 memory.kind == Area::Kind::buffer && memory.is_tracked && at < memory.bytes;
                 at += kWordBytes) {
                const Value word =
                    machine_.memory().load(area, static_cast<std::int32_t>(at), kWordBytes, false);
                if (is_usable(word)) memory.words[at] = word.bits;
            }
        }
        call.variables.emplace();
        for (const auto& [word, value] : machine_.memory().data_written())
            (*call.variables)[word] =
                is_usable(value) && value.area == 0 ? std::optional(value.bits) : std::nullopt;
        call.is_trial = hides_drift && !drifting.empty();
        return call;
    }

    void call(const std::string& name) {
        machine_.settle();
        std::vector<Value> drifting;
        const KernelCall general = read_call(name, true, drifting);
        KernelEffects effects = request_.on_call(general);
        if (general.is_trial && !effects.is_exact) {
            effects = request_.on_call(read_call(name, false, drifting));
            for (const Value& value : drifting) machine_.horizons().need_steady(value);
        }
        add({.kind = MainStep::Kind::call, .id = effects.id});
        DataMemory& memory = machine_.memory();
        for (auto area = static_cast<AreaId>(memory.areas().size()); area > 0; --area) {
            if (memory.area(area).kind == Area::Kind::buffer &&
                effects.written.contains(memory.area(area).name))
                memory.forget(area);
        }
        if (effects.written.contains(memory.area(stack_).name)) memory.forget_arrays(stack_);
        if (effects.data_written) {
            memory.assign(*effects.data_written, true);
        } else {
            memory.forget_variables();
        }
        machine_.return_from_call(effects.result ? Value::of(*effects.result) : Value{});
    }

    const Code& code_;
    const MainRequest& request_;
    Interpreter interpreter_;
    Machine& machine_;
    LoopProver prover_;
    AreaId stack_;
    std::map<std::uint32_t, std::string> kernels_;  // By their address.
    MainRecord record_;
    std::map<Trace, std::size_t> stretches_;
    std::size_t items_ = 0;
    std::size_t guesses_ = 0;
    bool touches_data_ = false;  // In this stretch.
    // These are counts of the cycles that had been run.
    std::uint64_t stretch_start_ = 0;
    std::uint64_t last_step_ = 0;                         // At the last lock or call.
    std::vector<std::uint64_t> last_runs_;                // By bundle.
    std::map<std::uint32_t, std::uint64_t> loop_starts_;  // By the last bundle of each open loop.
};

}  // namespace

MainRecord interpret_main(const Code& code, const MainRequest& request) {
    return MainInterpreter(code, request).run();
}

}  // namespace aiestall::assembly
