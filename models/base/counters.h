#pragma once

#include <array>
#include <optional>
#include <vector>

#include "models/base/bank_map.h"
#include "models/base/function.h"
#include "models/base/ids.h"

namespace aiestall {

/// Every cycle of a core is charged to exactly one of these.
enum class CoreState : std::uint8_t { executing, wrapper, memory, stream, cascade, lock, done };
inline constexpr std::array kCoreStates{CoreState::executing, CoreState::wrapper, CoreState::memory,
                                        CoreState::stream,    CoreState::cascade, CoreState::lock,
                                        CoreState::done};
inline constexpr std::array kStallStates{CoreState::memory, CoreState::stream, CoreState::cascade,
                                         CoreState::lock};

[[nodiscard]] constexpr bool is_stall(CoreState state) {
    return state >= CoreState::memory && state <= CoreState::lock;
}

/// A number for each core state.
class ByState {
public:
    std::uint64_t& operator[](CoreState state) { return values_[static_cast<std::size_t>(state)]; }
    std::uint64_t operator[](CoreState state) const {
        return values_[static_cast<std::size_t>(state)];
    }
    ByState& operator+=(const ByState& other) {
        for (const CoreState state : kCoreStates) (*this)[state] += other[state];
        return *this;
    }
    bool operator==(const ByState&) const = default;

private:
    std::array<std::uint64_t, kCoreStates.size()> values_{};
};

struct KernelCounters {
    ByState cycles;  ///< Only a core's last kernel has `done` cycles.
    ByState stalls;
    std::uint64_t calls = 0;  ///< Completed ones.
    Cycle call_cycles = 0;    ///< From first bundle to last, over the completed calls.
    Cycle vector_cycles = 0;
    /// How often `event #1` followed `event #0`, and the cycles from the one to the other.
    std::uint64_t event_spans = 0;
    Cycle event_cycles = 0;
    /// The stream, cascade and lock stall cycles of each instruction, up to the last that had any.
    std::vector<Cycle> waits_by_instruction;

    [[nodiscard]] std::optional<double> mean_event_cycles() const {
        if (event_spans == 0) return {};
        return static_cast<double>(event_cycles) / static_cast<double>(event_spans);
    }
    /// Those in which it waited for nobody but the banks.
    [[nodiscard]] Cycle own_cycles() const {
        return cycles[CoreState::executing] + cycles[CoreState::wrapper] +
               cycles[CoreState::memory];
    }
    bool operator==(const KernelCounters&) const = default;
};

struct Wait {
    Resource resource;
    Cycle cycles = 0;

    bool operator==(const Wait&) const = default;
};

/// When an agent ended its iterations.
struct IterationMarks {
    std::uint64_t count = 0;
    Cycle first = 0;
    Cycle early = 0;
    Cycle middle = 0;
    Cycle latest = 0;

    bool operator==(const IterationMarks&) const = default;
};

/// The cycles in which one flow's packets held an arbiter and kept others waiting.
struct PacketHold {
    FlowId flow;
    Cycle cycles = 0;
    bool operator==(const PacketHold&) const = default;
};

struct AgentCounters {
    /// Bank conflicts are not among these: they are part of an agent's own work.
    std::vector<Wait> waits;
    Resource blocked_on;               ///< When the run ended.
    std::optional<Cycle> finished_at;  ///< The first cycle with nothing left to do.
    Words words = 0;                   ///< Moved by a DMA channel or a PLIO.
    IterationMarks iterations;         ///< Cores and output PLIOs.

    // When the run ended: the step or descriptor that it was at, and what it wanted of a lock.
    LabelId site;
    int lock_value = 0;

    std::uint64_t acquires = 0;  ///< Those of a core's main program.

    // Hosts only.
    std::vector<std::uint64_t> observed;  ///< For each `step::ObserveCore` that it has passed.
    AgentId first_full_queue;             ///< The channel at which a task first had to wait,
    LabelId first_full_queue_site;        ///< and that task.
    bool is_at_full_queue = false;        ///< When the run ended.

    // Packet arbiters only.
    std::vector<PacketHold> holds;
    FlowId open_packet;  ///< When the run ended.

    // DMA channels only.
    std::uint64_t descriptors = 0;
    std::uint64_t lock_stalls = 0;
    Cycle lock_stall_cycles = 0;
    bool is_in_lock_stall = false;  ///< When the run ended.

    // Io ports only.
    std::uint64_t bytes = 0;
    std::uint64_t first_beat_bytes = 0;
    std::uint64_t beats = 0;
    Picoseconds first_beat_ps = 0;
    Picoseconds last_beat_ps = 0;

    // Traffic masters only: its own clocks since its start, and those in which its kernel was
    // served.
    std::uint64_t clocks = 0;
    std::uint64_t active_clocks = 0;

    void count_beat(unsigned beat_bytes) {
        bytes += beat_bytes;
        words = bytes / kWordBytes;
        if (beats++ == 0) first_beat_bytes = beat_bytes;
    }
    void count_beat(unsigned beat_bytes, Picoseconds time) {
        count_beat(beat_bytes);
        last_beat_ps = time;
        if (beats == 1) first_beat_ps = time;
    }
    bool operator==(const AgentCounters&) const = default;
};

/// The most parties that a conflict or a stall record names, as in Vitis.
inline constexpr std::size_t kMaxParties = 3;

/// One way in which an agent loses a bank.
struct ConflictKey {
    KernelId kernel;        ///< The loser; none for a DMA channel.
    KernelId rival_kernel;  ///< The winner; `kernel` itself, another, or none for a DMA channel.
    std::uint32_t instruction = 0;
    std::uint32_t bank = 0;  ///< Logical.
    /// Against itself, every access of the bundle to the bank. Else the loser, then the winner.
    std::array<RegionId, kMaxParties> regions{};
    std::array<PointerIndex, kMaxParties> pointers{};

    auto operator<=>(const ConflictKey&) const = default;
};

struct ConflictCount {
    ConflictKey key;
    BankMask physical_banks = 0;
    Cycle lost_cycles = 0;
    Cycle stall_cycles = 0;  ///< Each memory stall cycle of a core is charged to one conflict.
    Cycle first_loss = kNever;
    Cycle first_stall = kNever;

    void lose(Cycle now, Cycle cycles = 1) {
        if (lost_cycles == 0) first_loss = now;
        lost_cycles += cycles;
    }
    void stall(Cycle now, Cycle cycles = 1) {
        if (stall_cycles == 0) first_stall = now;
        stall_cycles += cycles;
    }

    bool operator==(const ConflictCount&) const = default;
};

}  // namespace aiestall
