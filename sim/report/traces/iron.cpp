// The event JSON that mlir-aie makes of a hardware trace: a process for each trace unit, a thread
// for each of its eight event slots, and time in cycles.

#include <fmt/format.h>

#include <ostream>

#include "sim/analysis/names.h"
#include "sim/analysis/records/stall_log.h"
#include "sim/report/traces/trace_names.h"
#include "sim/report/traces/traces.h"

namespace aiestall {
namespace {

constexpr std::size_t kSlots = 8;

/// One trace unit: its tile, and whether it is the core's or the memory's.
using Unit = std::pair<Tile, bool>;

struct Slot {
    std::string event;
    std::size_t pid = 0;
    std::size_t tid = 0;
};

std::string core_event(CoreState state) {
    constexpr std::array kEvents{
        "ACTIVE", "ACTIVE", "MEMORY_STALL", "STREAM_STALL", "CASCADE_STALL", "LOCK_STALL", ""};
    return kEvents[static_cast<std::size_t>(state)];
}

/// A memory tile's trace unit sees two channels in each direction, which aie-rt calls SEL0 and
/// SEL1. Those are taken to be the two lowest in use; any other has no name.
std::string selector_of(const Image& image, const Channel& channel) {
    if (channel.tile.is_compute()) return std::to_string(channel.number);
    const auto lower = std::ranges::count_if(image.channels, [&](const Channel& other) {
        return other.tile == channel.tile && other.direction == channel.direction &&
               other.number < channel.number;
    });
    return lower < 2 ? fmt::format("SEL{}", lower) : "";
}

std::string channel_event(const Channel& channel, const std::string& selector, CoreState state) {
    const bool sends = channel.direction == Channel::Direction::mm2s;
    const std::string what =
        state == CoreState::lock     ? "STALLED_LOCK"
        : state == CoreState::stream ? (sends ? "STREAM_BACKPRESSURE" : "STREAM_STARVATION")
        : state == CoreState::memory ? (sends ? "MEMORY_STARVATION" : "MEMORY_BACKPRESSURE")
                                     : "";
    return what.empty() || selector.empty()
               ? ""
               : fmt::format("DMA_{}_{}_{}", sends ? "MM2S" : "S2MM", selector, what);
}

class IronWriter final : public TraceSink {
public:
    IronWriter(std::ostream& out, const Image& image, CycleRange window)
        : out_(out),
          image_(image),
          window_(window),
          lanes_(image),
          states_(lanes_.agents().size()) {
        for (const Channel& channel : image.channels)
            selectors_.push_back(selector_of(image, channel));
        out_ << '[';
        for (const Core& core : image.cores) {
            for (const char* event : {"INSTR_EVENT_0", "INSTR_EVENT_1", "MEMORY_STALL",
                                      "STREAM_STALL", "CASCADE_STALL", "LOCK_STALL", "ACTIVE"})
                slot_of({core.tile, true}, event);
            has_events_.push_back(std::ranges::any_of(core.kernels, [&](KernelId kernel) {
                return std::ranges::any_of(
                    image.functions[image.kernels[kernel].function].code,
                    [](const Instruction& step) { return step.events != 0; });
            }));
        }
    }

    [[nodiscard]] Cycle next_wanted(Cycle now) const override { return window_.next_from(now); }

    void take(const TracedCycle& traced) override {
        std::vector<const Slot*> pulses;
        for (const StateChange& change : traced.changes) {
            if (change.agent.core() && !has_events_[change.agent.index]) mark_calls(change, pulses);
        }
        for (const EventMark& event : traced.events)
            pulses.push_back(slot_of({tile_of(image_, event.core), true},
                                     fmt::format("INSTR_EVENT_{}", event.number)));
        for (const auto& [tile, use] : bank_use(image_, traced)) {
            for (unsigned bank = 0; bank < kMaxBanks; ++bank) {
                if ((use.contested >> bank & 1U) != 0)
                    pulses.push_back(
                        slot_of({tile, false}, fmt::format("CONFLICT_DM_BANK_{}", bank)));
            }
        }
        pulse(std::move(pulses), traced.cycle);
        for (const StateChange& change : traced.changes) enter(change);
        has_begun_ = true;
    }

    void finish(Cycle end) override {
        pulse({}, kNever);
        for (const LaneState& state : states_)
            write_edge(state.open, 'E', std::min(end, window_.to));
        out_ << "\n]\n";
    }

private:
    struct LaneState {
        const Slot* open = nullptr;
        KernelId called;
    };

    void write(const std::string& members) {
        out_ << std::exchange(separator_, ",\n{") << members << '}';
    }

    void write_edge(const Slot* slot, char phase, Cycle cycle) {
        if (slot == nullptr) return;
        write(fmt::format(R"("name":"{}","ph":"{}","ts":{},"pid":{},"tid":{},"args":{{}})",
                          slot->event, phase, cycle, slot->pid, slot->tid));
    }

    /// A unit with more than eight events gets another process of the same name.
    const Slot* slot_of(const Unit& unit, const std::string& event) {
        if (event.empty()) return nullptr;
        const auto [known, is_new] = slots_.try_emplace({unit, event});
        if (!is_new) return &known->second;
        auto& [pid, taken] = processes_[unit];
        if (taken % kSlots == 0) {
            const Tile tile = unit.first;
            // Phoenix keeps its first physical column from designs.
            const int column = tile.column + (image_.device.name == "npu1" ? 1 : 0);
            pid = next_pid_++;
            write(fmt::format(
                R"("name":"process_name","ph":"M","pid":{},"args":{{"name":"{}_trace for tile{},{}"}})",
                pid,
                unit.second         ? "core"
                : tile.is_compute() ? "mem"
                                    : "memtile",
                image_.device.level_of(tile), column));
        }
        const Slot& slot = known->second = {event, pid, taken++ % kSlots};
        write(
            fmt::format(R"("name":"thread_name","ph":"M","pid":{},"tid":{},"args":{{"name":"{}"}})",
                        slot.pid, slot.tid, event));
        return &slot;
    }

    void enter(const StateChange& change) {
        const ChannelId channel = change.agent.channel();
        const Slot* slot = slot_of({tile_of(image_, change.agent), !channel},
                                   channel ? channel_event(image_.channels[channel],
                                                           selectors_[channel.index], change.state)
                                           : core_event(change.state));
        const Slot*& open = states_[lanes_.of(change.agent)].open;
        if (slot == open) return;
        write_edge(std::exchange(open, slot), 'E', change.cycle);
        write_edge(slot, 'B', change.cycle);
    }

    /// For a core whose code has no events: as if each kernel began with event0() and ended with
    /// event1().
    void mark_calls(const StateChange& change, std::vector<const Slot*>& pulses) {
        KernelId& called = states_[lanes_.of(change.agent)].called;
        const bool is_outside = change.state == CoreState::wrapper ||
                                change.state == CoreState::done ||
                                (change.state == CoreState::lock && !called);
        const KernelId now_called = is_outside ? KernelId{} : change.kernel;
        if (now_called == called) return;
        const Unit unit{tile_of(image_, change.agent), true};
        if (called) pulses.push_back(slot_of(unit, "INSTR_EVENT_1"));
        if (now_called && (has_begun_ || change.cycle == 0))
            pulses.push_back(slot_of(unit, "INSTR_EVENT_0"));
        called = now_called;
    }

    /// `slots` are high in `cycle` alone. One that was high in the cycle before stays so.
    void pulse(std::vector<const Slot*> slots, Cycle cycle) {
        const bool follows = pulsed_at_ + 1 == cycle;
        for (const Slot* slot : pulsed_) {
            if (!follows || std::ranges::count(slots, slot) == 0)
                write_edge(slot, 'E', pulsed_at_ + 1);
        }
        for (const Slot* slot : slots) {
            if (!follows || std::ranges::count(pulsed_, slot) == 0) write_edge(slot, 'B', cycle);
        }
        pulsed_ = std::move(slots);
        pulsed_at_ = cycle;
    }

    std::ostream& out_;
    const Image& image_;
    CycleRange window_;
    Lanes lanes_;
    std::vector<LaneState> states_;
    std::vector<bool> has_events_;        // By core.
    std::vector<std::string> selectors_;  // By channel.
    std::map<std::pair<Unit, std::string>, Slot> slots_;
    std::map<Unit, std::pair<std::size_t, std::size_t>>
        processes_;  // The latest, and the slots taken.
    std::size_t next_pid_ = 0;
    std::vector<const Slot*> pulsed_;
    Cycle pulsed_at_ = 0;
    bool has_begun_ = false;
    const char* separator_ = "\n{";
};

}  // namespace

TraceWriter iron_writer(std::ostream& out, const Image& image, CycleRange window) {
    return std::make_unique<IronWriter>(out, image, window);
}

}  // namespace aiestall
