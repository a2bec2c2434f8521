#include "sim/analysis/self_conflicts.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "models/base/random.h"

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

class Walk {
public:
    Walk(const Function& function, const MemoryShape& memory, const std::vector<PortLayout>& ports)
        : function_(function), memory_(memory), map_(memory), ports_(ports) {
        state_.offsets.resize(function.pointers.size());
        state_.bound = state_.oldest = state_.held = std::vector<std::uint32_t>(ports.size());
        for (const PortLayout& port : ports) {
            first_counter_.push_back(tally_.accesses.size());
            tally_.accesses.resize(tally_.accesses.size() +
                                   port.halves.size() * memory.logical_banks());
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
        repeat(calls, 1, [&] { run_call(static_cast<std::uint64_t>(period)); });
        return std::move(tally_);
    }

    [[nodiscard]] std::size_t counter_of(std::size_t port, std::size_t half, unsigned bank) const {
        return first_counter_[port] + half * memory_.logical_banks() + bank;
    }

private:
    struct State {
        std::vector<std::int64_t> offsets;
        std::vector<std::uint32_t> bound, oldest, held;
        std::vector<Access> delayed;
        std::uint64_t random = 0;
        std::uint64_t call = 0;  // Within the period of the `every` blocks.
        bool operator==(const State&) const = default;
    };

    /// Once the state recurs (found as Brent does), the whole periods that remain are only added
    /// up.
    template <class Body>
    void repeat(std::uint64_t times, std::uint64_t first_mark, const Body& body) {
        std::optional<std::pair<State, Tally>> mark;
        for (std::uint64_t done = 0, marked_at = 0; done < times;) {
            body();
            ++done;
            if (mark && state_ == mark->first) {
                const std::uint64_t periods = (times - done) / (done - marked_at);
                for (auto& [key, count] : tally_.stalls)
                    count += periods * (count - mark->second.stalls[key]);
                for (std::size_t index = 0; index < tally_.accesses.size(); ++index)
                    tally_.accesses[index] +=
                        periods * (tally_.accesses[index] - mark->second.accesses[index]);
                tally_.cycles += periods * (tally_.cycles - mark->second.cycles);
                done += periods * (done - marked_at);
                mark.reset();
            } else if (std::has_single_bit(done) && done >= first_mark && times / 2 > done) {
                mark.emplace(state_, tally_);
                marked_at = done;
            }
        }
    }

    void bind(std::size_t port, std::uint32_t ahead) {
        if (ports_[port].halves.empty()) return;
        state_.bound[port] =
            (state_.oldest[port] + ahead) % static_cast<std::uint32_t>(ports_[port].halves.size());
        for (std::size_t index = 0; index < function_.pointers.size(); ++index) {
            if (function_.pointers[index].port == port)
                state_.offsets[index] = function_.pointers[index].start;
        }
    }

    void turn(std::size_t port) {
        state_.oldest[port] =
            (state_.oldest[port] + 1) % static_cast<std::uint32_t>(ports_[port].halves.size());
    }

    void run_call(std::uint64_t period) {
        state_.call = (state_.call + 1) % period;
        state_.random = 0;
        for (std::size_t port = 0; port < ports_.size(); ++port)
            bind(port, std::max(state_.held[port], 1U) - 1);
        run_block(0);
        drain(kEndless);
        for (std::size_t port = 0; port < ports_.size(); ++port) {
            if (ports_[port].turns_after_each_call) turn(port);
        }
    }

    /// Runs up to the end of the enclosing loop, and returns the index after it.
    std::size_t run_block(std::size_t index) {
        while (index < function_.code.size()) {
            const Instruction& step = function_.code[index++];
            if (step.kind == Instruction::Kind::end_loop) break;
            if (step.kind == Instruction::Kind::loop) {
                const std::size_t body = index;
                repeat(step.count, kLongLoop, [&] { index = run_block(body); });
            } else if (step.kind == Instruction::Kind::every) {
                if (state_.call % step.count != 0) index = step.jump;
            } else {
                execute(step);
            }
        }
        return index;
    }

    void execute(const Instruction& step) {
        if (step.releases) drain(kEndless);
        if (step.kind != Instruction::Kind::moves)
            current_ = static_cast<std::uint32_t>(&step - function_.code.data());
        if (step.kind == Instruction::Kind::idle) {
            tally_.cycles += step.count - drain(step.count);
            return;
        }
        if (step.acquires) bind(*step.acquires, state_.held[*step.acquires]++);
        if (step.kind == Instruction::Kind::bundle) collect_due();
        for (const PointerOp& op : step.pointer_ops) apply(op);
        if (step.kind == Instruction::Kind::bundle) settle();
        if (!step.releases) return;
        turn(*step.releases);
        --state_.held[*step.releases];
    }

    /// Runs up to `most` empty bundles while accesses are pending, and returns how many.
    std::uint64_t drain(std::uint64_t most) {
        std::uint64_t bundles = 0;
        for (; bundles < most && !state_.delayed.empty(); ++bundles) {
            collect_due();
            settle();
        }
        return bundles;
    }

    void collect_due() {
        due_.clear();
        for (Access& access : state_.delayed) {
            if (--access.delay == 0) due_.push_back(access);
        }
        std::erase_if(state_.delayed, [](const Access& access) { return access.delay == 0; });
    }

    void apply(const PointerOp& op) {
        const Pointer& pointer = function_.pointers[op.pointer];
        const std::uint32_t index = state_.bound[pointer.port];
        const PortLayout::Half& half = ports_[pointer.port].halves[index];
        const std::int64_t size = std::max<Bytes>(half.bytes, 1);
        std::int64_t& offset = state_.offsets[op.pointer];
        if (op.is_access()) {
            const bool gathers = op.kind == PointerOp::Kind::gather;
            auto at = static_cast<std::int64_t>(gathers ? next_random(state_.random) %
                                                              (half.bytes / op.bytes) * op.bytes
                                                        : offset + op.at);
            if (at < 0 || at >= size) at = wrap(at, size);
            const Bytes address = half.base + static_cast<Bytes>(at);
            const Bytes before_end = std::min(op.bytes, static_cast<Bytes>(size - at));
            const BankMask banks =
                map_.touched(address, before_end) |
                (before_end < op.bytes ? map_.touched(half.base, op.bytes - before_end) : 0);
            (op.delay == 0 ? due_ : state_.delayed)
                .push_back({op.pointer, static_cast<std::uint16_t>(index),
                            std::uint64_t{banks} << (half.memory * kMaxBanks), op.delay});
            ++tally_.accesses[counter_of(pointer.port, index,
                                         map_.logical_of_physical(std::countr_zero(banks)))];
        }
        offset = op.step + (op.kind == PointerOp::Kind::move_to ? 0 : offset);
        if (pointer.circular && (offset < 0 || offset >= size)) offset = wrap(offset, size);
    }

    // Each bank serves one access a cycle, so the fullest one decides.
    void settle() {
        ++tally_.cycles;
        std::uint64_t wanted = 0;
        std::uint64_t contested = 0;
        for (const Access& access : due_)
            contested |= std::exchange(wanted, wanted | access.banks) & access.banks;
        if (contested == 0) return;
        const auto rivals_at = [&](unsigned bit) {
            return std::ranges::count_if(
                due_, [&](const Access& access) { return (access.banks >> bit & 1U) != 0; });
        };
        unsigned worst = std::countr_zero(contested);
        for (; contested != 0; contested &= contested - 1) {
            if (rivals_at(std::countr_zero(contested)) > rivals_at(worst))
                worst = std::countr_zero(contested);
        }
        std::get<0>(key_) = current_;
        std::get<1>(key_) = worst;
        std::get<2>(key_).clear();
        for (const Access& access : due_) {
            if ((access.banks >> worst & 1U) != 0)
                std::get<2>(key_).emplace_back(access.pointer, access.half);
        }
        tally_.stalls[key_] += std::get<2>(key_).size() - 1;
    }

    const Function& function_;
    const MemoryShape& memory_;
    BankMap map_;
    const std::vector<PortLayout>& ports_;
    std::vector<std::size_t> first_counter_;
    State state_;
    Tally tally_;
    std::vector<Access> due_;
    decltype(Tally::stalls)::key_type key_;
    std::uint32_t current_ = 0;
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
            std::vector<std::uint64_t> passes{1};
            for (const Step& step : core.program.steps) {
                if (const auto* loop = std::get_if<step::Loop>(&step.action))
                    passes.push_back(
                        image_.is_handwritten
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
            port.turns_after_each_call = std::ranges::any_of(program.steps, [&](const Step& step) {
                const auto* advance = std::get_if<step::Advance>(&step.action);
                return advance != nullptr && advance->ring == binding.ring;
            });
        }
        return ports;
    }

    void add_kernel(const MainProgram& program, const step::Call& call, KernelId kernel,
                    std::uint64_t calls) {
        const Function& function = image_.functions[image_.kernels[kernel].function];
        const std::vector<PortLayout> ports = layout_of(program, call);
        Walk walk(function, memory_, ports);
        const auto [known, is_new] =
            walked_.try_emplace({image_.kernels[kernel].function, ports, calls});
        if (is_new) known->second = walk.run(calls);
        const Tally& tally = known->second;
        const auto region_of = [&](std::size_t port, std::size_t half) {
            return region_at(program, call.ports[port], half);
        };
        KernelCounters& counters = result_.outcome.kernels[kernel.index];
        counters.calls += calls;
        counters.cycles[CoreState::executing] += tally.cycles;
        for (const auto& [key, cycles] : tally.stalls) {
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
                                          kernel}] += count;
                }
            }
        }
    }

    const Image& image_;
    const MemoryShape& memory_;
    Forecast result_;
    std::map<std::tuple<FunctionId, std::vector<PortLayout>, std::uint64_t>, Tally> walked_;
};

}  // namespace

Forecast forecast(const Image& image) { return Forecaster(image).run(); }

}  // namespace aiestall
