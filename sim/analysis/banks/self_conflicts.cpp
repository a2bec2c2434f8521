#include "sim/analysis/banks/self_conflicts.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <set>
#include <utility>

#include "models/base/stepper.h"

namespace aiestall {
namespace {

/// A port's halves, as far as its banks go. Nothing in it names a kernel or a tile.
struct PortLayout {
    struct Half {
        unsigned memory = 0;  // Numbered among the kernel's own.
        Bytes base = 0;
        Bytes bytes = 0;
        auto operator<=>(const Half&) const = default;
    };
    std::vector<Half> halves;
    bool turns_after_each_call = false;
    auto operator<=>(const PortLayout&) const = default;
};

struct Access {
    PointerIndex pointer = 0;
    std::uint16_t half = 0;
    std::uint64_t banks = 0;  // kMaxBanks bits for each memory.
    unsigned delay = 0;
    auto operator<=>(const Access&) const = default;
};

// Shorter loops are not worth a copy of the counters.
constexpr std::uint64_t kLongLoop = 64;

struct Tally {
    /// By the instruction, the contested bank's bit, and who met there.
    std::map<
        std::tuple<std::uint32_t, unsigned, std::vector<std::pair<PointerIndex, std::uint16_t>>>,
        std::uint64_t>
        stalls;
    std::vector<std::uint64_t> accesses;  // By port, half and logical bank.
    std::uint64_t cycles = 0;
};

/// The Stepper's client that counts a function's conflicts with itself.
class Walk {
public:
    Walk(const Function& function, InstructionRange range, const Device& device,
         const std::vector<PortLayout>& ports)
        : function_(function),
          range_(range),
          memory_(device.compute_tile.memory),
          holds_next_(device.conflict_holds_next_bundle),
          map_(memory_),
          ports_(ports) {
        state_.pointers.resize(function.pointers.size());
        state_.bound = state_.oldest = state_.held = std::vector<std::uint32_t>(ports.size());
        for (const PortLayout& port : ports) {
            first_counter_.push_back(tally_.accesses.size());
            tally_.accesses.resize(tally_.accesses.size() +
                                   port.halves.size() * memory_.logical_banks());
        }
    }

    Tally run(std::uint64_t calls) {
        Wide period = 1;
        for (const Instruction& step : function_.code) {
            if (step.kind == Instruction::Kind::every)
                period = std::min<Wide>(
                    period / std::gcd(static_cast<std::uint64_t>(period), step.count) * step.count,
                    Wide{calls} + 1);
        }
        Repetition repetition{calls, 1};
        for (std::uint64_t left = calls; left > 0; skip_periods(repetition, --left))
            run_call(static_cast<std::uint64_t>(period));
        return std::move(tally_);
    }

    [[nodiscard]] std::size_t counter_of(std::size_t port, std::size_t half, unsigned bank) const {
        return first_counter_[port] + half * memory_.logical_banks() + bank;
    }

    [[nodiscard]] bool is_draining() const { return !state_.delayed.empty(); }
    void move(const PointerOp& op) {
        state_.pointers[op.pointer].move(op);
        bring_back(op.pointer);
    }
    void begin_loop(std::uint64_t passes) { loops_.push_back({passes, kLongLoop}); }
    void end_pass(std::uint64_t& passes_left) {
        skip_periods(loops_.back(), passes_left);
        if (passes_left == 0) loops_.pop_back();
    }

private:
    struct State {
        std::vector<PointerWalk> pointers;
        std::vector<std::uint32_t> bound, oldest, held;
        std::vector<Access> delayed;
        std::uint64_t random = 0;
        // If the bundle before holds this one: the bits of its logical bank, and its conflict.
        std::uint64_t holding_banks = 0;
        decltype(Tally::stalls)::key_type holder;
        std::uint64_t call = 0;  // Within the period of the `every` blocks.
        bool operator==(const State&) const = default;
    };
    /// The passes of a loop, or the calls.
    struct Repetition {
        std::uint64_t times = 0;
        std::uint64_t first_mark = 0;
        std::uint64_t marked_at = 0;
        std::optional<std::pair<State, Tally>> mark;
    };

    /// Once the state recurs (found as Brent does), the whole periods that remain are only added
    /// up. At least one pass is left to run.
    void skip_periods(Repetition& repetition, std::uint64_t& left) {
        const std::uint64_t done = repetition.times - left;
        auto& mark = repetition.mark;
        if (mark && left > 0 && state_ == mark->first) {
            const std::uint64_t periods = (left - 1) / (done - repetition.marked_at);
            for (auto& [key, count] : tally_.stalls)
                count += periods * (count - mark->second.stalls[key]);
            for (std::size_t index = 0; index < tally_.accesses.size(); ++index)
                tally_.accesses[index] +=
                    periods * (tally_.accesses[index] - mark->second.accesses[index]);
            tally_.cycles += periods * (tally_.cycles - mark->second.cycles);
            left -= periods * (done - repetition.marked_at);
            mark.reset();
        } else if (std::has_single_bit(done) && done >= repetition.first_mark &&
                   repetition.times / 2 > done) {
            mark.emplace(state_, tally_);
            repetition.marked_at = done;
        }
    }

    void bind(std::size_t port, std::uint32_t ahead) {
        const std::vector<PortLayout::Half>& halves = ports_[port].halves;
        if (halves.empty()) return;
        state_.bound[port] =
            (state_.oldest[port] + ahead) % static_cast<std::uint32_t>(halves.size());
        const PortLayout::Half& half = halves[state_.bound[port]];
        for (std::size_t index = 0; index < function_.pointers.size(); ++index) {
            if (function_.pointers[index].port == port)
                state_.pointers[index] = {function_.pointers[index].start, map_, half.base,
                                          half.bytes};
        }
    }

    void turn(std::size_t port) {
        const auto halves = static_cast<std::uint32_t>(ports_[port].halves.size());
        if (halves > 0) state_.oldest[port] = (state_.oldest[port] + 1) % halves;
    }

    void run_call(std::uint64_t period) {
        state_.call = (state_.call + 1) % period;
        state_.random = state_.holding_banks = 0;
        for (std::size_t port = 0; port < ports_.size(); ++port)
            bind(port, std::max(state_.held[port], 1U) - 1);
        stepper_.begin(function_, range_, state_.call);
        for (Stepper::Next next; (next = stepper_.fetch(*this)) != Stepper::Next::end;) {
            if (next == Stepper::Next::bundle) execute(stepper_.bundle());
            if (next == Stepper::Next::idle) state_.holding_banks = 0;
            tally_.cycles += next == Stepper::Next::bundle ? 1 : stepper_.idle_cycles();
        }
        for (std::size_t port = 0; port < ports_.size(); ++port) {
            if (ports_[port].turns_after_each_call) turn(port);
        }
    }

    void execute(const Instruction& bundle) {
        if (bundle.acquires) bind(*bundle.acquires, state_.held[*bundle.acquires]++);
        due_.clear();
        for (Access& access : state_.delayed) {
            if (--access.delay == 0) due_.push_back(access);
        }
        std::erase_if(state_.delayed, [](const Access& access) { return access.delay == 0; });
        for (const PointerOp& op : bundle.pointer_ops) {
            if (op.is_access()) add_access(op);
            if (!op.is_access()) move(op);
        }
        if (is_draining()) stepper_.note_delay();
        settle();
        if (!bundle.releases) return;
        turn(*bundle.releases);
        --state_.held[*bundle.releases];
    }

    void add_access(const PointerOp& op) {
        const PortIndex port = function_.pointers[op.pointer].port;
        const std::uint32_t half = state_.bound[port];
        PointerWalk& walk = state_.pointers[op.pointer];
        const BankMask banks =
            (op.kind == PointerOp::Kind::gather ? walk.gather(op, function_, state_.random)
                                                : walk.access(op, function_))
                .banks;
        (op.delay == 0 ? due_ : state_.delayed)
            .push_back({op.pointer, static_cast<std::uint16_t>(half),
                        std::uint64_t{banks} << (ports_[port].halves[half].memory * kMaxBanks),
                        op.delay});
        ++tally_
              .accesses[counter_of(port, half, map_.logical_of_physical(std::countr_zero(banks)))];
        bring_back(op.pointer);
    }

    /// A circular pointer's state recurs only if it is kept inside its buffer.
    void bring_back(PointerIndex pointer) {
        PointerWalk& walk = state_.pointers[pointer];
        if (function_.pointers[pointer].circular && (walk.offset < 0 || walk.offset >= walk.bytes))
            walk.offset = wrap<std::int64_t>(walk.offset, std::max<Bytes>(walk.bytes, 1));
    }

    // Each bank serves one access a cycle, so the fullest one decides.
    void settle() {
        std::uint64_t wanted = 0;
        std::uint64_t contested = 0;
        for (const Access& access : due_)
            contested |= std::exchange(wanted, wanted | access.banks) & access.banks;
        const bool is_held = (wanted & std::exchange(state_.holding_banks, 0)) != 0;
        if (is_held) ++tally_.stalls[state_.holder];
        if (contested == 0) return;
        const auto rivals_at = [&](unsigned bit) {
            return std::ranges::count_if(
                due_, [&](const Access& access) { return (access.banks >> bit & 1U) != 0; });
        };
        // Among equals it is the first access's bank, as in the core.
        std::optional<unsigned> fullest;
        for (const Access& access : due_) {
            for (std::uint64_t banks = access.banks & contested; banks != 0; banks &= banks - 1) {
                if (!fullest || rivals_at(std::countr_zero(banks)) > rivals_at(*fullest))
                    fullest = std::countr_zero(banks);
            }
        }
        const unsigned worst = *fullest;
        std::get<0>(key_) = stepper_.instruction_index();
        std::get<1>(key_) = worst;
        std::get<2>(key_).clear();
        for (const Access& access : due_) {
            if ((access.banks >> worst & 1U) != 0)
                std::get<2>(key_).emplace_back(access.pointer, access.half);
        }
        tally_.stalls[is_held ? state_.holder : key_] += std::get<2>(key_).size() - 1;
        if (is_held || !holds_next_) return;
        state_.holding_banks = ((std::uint64_t{1} << memory_.interleave) - 1)
                               << (worst - worst % kMaxBanks % memory_.interleave);
        state_.holder = key_;
    }

    const Function& function_;
    InstructionRange range_;
    const MemoryShape& memory_;
    bool holds_next_;
    BankMap map_;
    const std::vector<PortLayout>& ports_;
    std::vector<std::size_t> first_counter_;
    State state_;
    Tally tally_;
    std::vector<Access> due_;
    decltype(Tally::stalls)::key_type key_;
    Stepper stepper_;
    std::vector<Repetition> loops_;
};

// Stands for an endless loop. Every ring of up to 16 buffers turns a whole number of times in it.
constexpr std::uint64_t kManyCalls = 720'720;

RegionId region_at(const MainProgram& program, const Binding& binding, std::size_t half) {
    const std::vector<RegionId>& regions = program.rings[binding.ring].regions;
    return regions[(half + binding.ahead) % regions.size()];
}

class Forecaster {
public:
    explicit Forecaster(const Image& image)
        : image_(image), memory_(image.device.compute_tile.memory) {
        result_.outcome.kernels.resize(image.kernels.size());
    }

    Forecast run() {
        for (const Core& core : image_.cores) {
            advanced_.clear();
            for (const Step& step : core.program.steps) {
                if (const auto* advance = std::get_if<step::Advance>(&step.action))
                    advanced_.insert(advance->ring);
            }
            std::vector<std::uint64_t> passes{1};
            for (const Step& step : core.program.steps) {
                if (const auto* loop = std::get_if<step::Loop>(&step.action))
                    passes.push_back(
                        image_.ending.has_fixed_work()
                            ? std::min(passes.back() * std::min(loop->passes, kManyCalls),
                                       kManyCalls)
                            : passes.back() * loop->passes);
                if (std::holds_alternative<step::EndLoop>(step.action)) passes.pop_back();
                if (const auto* call = std::get_if<step::Call>(&step.action))
                    add_kernel(core.program, *call, step.kernel, passes.back());
            }
        }
        return std::move(result_);
    }

private:
    [[nodiscard]] std::vector<PortLayout> layout_of(const MainProgram& program,
                                                    const step::Call& call) const {
        std::vector<PortLayout> ports;
        std::map<Tile, unsigned> memories;
        for (const Binding& binding : call.ports) {
            PortLayout& port = ports.emplace_back();
            if (!binding.ring) continue;
            for (std::size_t half = 0; half < program.rings[binding.ring].regions.size(); ++half) {
                const Region& region = image_.regions[region_at(program, binding, half)];
                const Buffer& buffer = image_.buffers[region.buffer];
                port.halves.push_back(
                    {memories.try_emplace(buffer.tile, memories.size()).first->second,
                     buffer.address + region.offset, region.bytes});
            }
            port.turns_after_each_call = advanced_.contains(binding.ring);
        }
        return ports;
    }

    void add_kernel(const MainProgram& program, const step::Call& call, KernelId kernel,
                    std::uint64_t calls) {
        const Function& function = image_.functions[image_.kernels[kernel].function];
        const std::vector<PortLayout> ports = layout_of(program, call);
        Walk walk(function, call.range, image_.device, ports);
        // Compiled code has no `every` and turns no ring, so on the same buffers its calls are
        // alike.
        const bool are_alike = function.source == ProgramSource::compiled &&
                               std::ranges::none_of(ports, &PortLayout::turns_after_each_call);
        const std::uint64_t walked = are_alike ? 1 : calls;
        const std::uint64_t times = are_alike ? calls : 1;
        const auto [known, is_new] =
            walked_.try_emplace({image_.kernels[kernel].function, call.range, ports, walked});
        if (is_new) known->second = walk.run(walked);
        const Tally& tally = known->second;
        const auto region_of = [&](std::size_t port, std::size_t half) {
            return region_at(program, call.ports[port], half);
        };
        KernelCounters& counters = result_.outcome.kernels[kernel.index];
        counters.calls += call.is_wrapper ? 0 : calls;
        counters.cycles[call.is_wrapper ? CoreState::wrapper : CoreState::executing] +=
            times * tally.cycles;
        for (const auto& [key, stalls] : tally.stalls) {
            const std::uint64_t cycles = times * stalls;
            const auto& [instruction, bit, parties] = key;
            ConflictCount count{{kernel, kernel, instruction, bit % kMaxBanks / memory_.interleave},
                                BankMask{1} << (bit % kMaxBanks),
                                cycles,
                                cycles};
            for (std::size_t party = 0; party < std::min(parties.size(), kMaxParties); ++party) {
                count.key.pointers[party] = parties[party].first;
                count.key.regions[party] =
                    region_of(function.pointers[parties[party].first].port, parties[party].second);
            }
            result_.outcome.conflicts.push_back(count);
            counters.cycles[CoreState::memory] += cycles;
        }
        for (std::size_t port = 0; port < ports.size(); ++port) {
            for (std::size_t half = 0; half < ports[port].halves.size(); ++half) {
                for (unsigned bank = 0; bank < memory_.logical_banks(); ++bank) {
                    if (const std::uint64_t count =
                            tally.accesses[walk.counter_of(port, half, bank)])
                        result_.accesses[{image_.regions[region_of(port, half)].buffer, bank,
                                          kernel}] += times * count;
                }
            }
        }
    }

    const Image& image_;
    const MemoryShape& memory_;
    Forecast result_;
    std::set<RingId> advanced_;  // Of the core at hand.
    std::map<std::tuple<FunctionId, InstructionRange, std::vector<PortLayout>, std::uint64_t>,
             Tally>
        walked_;
};

}  // namespace

Forecast forecast(const Image& image) { return Forecaster(image).run(); }

}  // namespace aiestall
