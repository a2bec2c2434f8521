#pragma once

#include <optional>
#include <string>
#include <vector>

#include "models/base/counters.h"
#include "models/base/function.h"
#include "sim/analysis/advice.h"
#include "sim/analysis/ddr/ddr_result.h"
#include "sim/analysis/waits/bottleneck.h"
#include "sim/analysis/waits/deadlock.h"
#include "sim/engine/outcome.h"

// What a run found, as plain data. docs/results.md says what each figure means. A `where` is set
// for what the user's file spells out.
namespace aiestall {

struct KernelResult {
    std::string name;
    std::string function;
    Tile tile;
    KernelCounters counters;  ///< With its core's `done` cycles, if it is the core's last kernel.
    bool is_assumed = false;
    bool touches_memory = true;
    std::map<std::uint32_t, Cycle> memory_stalls;  ///< By instruction.
    Location where;
    ProgramSource source = ProgramSource::overlay;
    Certainty length = Certainty::exact;
    bool has_unknown_banks = false;
    std::optional<ProfiledCalls> profiled;
    bool is_idle = false;

    /// A program that touches no memory may say nothing of the real kernel's conflicts.
    [[nodiscard]] bool has_unknown_stalls() const {
        return (is_assumed || has_unknown_banks) && !touches_memory;
    }

    [[nodiscard]] double cycles_per_call() const {
        return counters.calls == 0 ? 0
                                   : static_cast<double>(counters.call_cycles) /
                                         static_cast<double>(counters.calls);
    }
};

struct TileResult {
    Tile tile;
    std::vector<std::string> kernels;
    bool has_assumed_kernel = false;
    std::vector<std::string> buffers;
    ByState cycles;
    ByState stalls;
};

struct BufferResult {
    std::string name;
    Tile tile;
    Bytes address = 0;
    Bytes bytes = 0;
    unsigned first_bank = 0;
    unsigned last_bank = 0;
    bool is_open = false;  ///< Its address was left to the allocator.
    Location where;
};

/// The buffers behind a name that `place` takes.
struct PortBuffers {
    std::string name;
    std::vector<BufferResult> buffers;
    bool is_alias = false;  ///< They are also listed under an earlier name.
};

struct Conflict {
    enum class Rival : std::uint8_t { self, core, dma };

    std::string kernel;  ///< Empty where one DMA channel meets another.
    Rival against = Rival::self;
    std::string rival_kernel;
    Tile tile;  ///< Of the memory.
    unsigned bank = 0;
    std::vector<unsigned> physical_banks;
    std::vector<std::string> buffers;
    std::vector<std::string> parties;   ///< The buffers, with the stack and statics spelt out.
    std::vector<std::string> pointers;  ///< Of the kernel's own accesses.
    Cycle conflict_cycles = 0;
    Cycle stall_cycles = 0;
    // The first cycles that count for those two.
    Cycle first_loss = kNever;
    Cycle first_stall = kNever;
    bool curable = true;
    bool is_delayed = false;  ///< One of the accesses was issued by an earlier bundle.
    /// The bundle that loses the most, and where it lies in the call.
    Location where;
    std::optional<std::uint64_t> pc;  ///< If it is compiled code.
    CallPhase phase = CallPhase::loop;
    KernelId kernel_id;
    std::vector<BufferId> buffer_ids;

    /// A cycle that shows it.
    [[nodiscard]] Cycle first_cycle() const { return stall_cycles > 0 ? first_stall : first_loss; }
};

struct IoResult {
    std::string name;
    bool is_input = false;
    std::optional<int> column;
    std::uint64_t bytes = 0;
    Picoseconds first_ps = 0;
    Picoseconds last_ps = 0;
    double mb_per_s = 0;
    std::optional<DdrPortResult> ddr;
    Location where;
};

struct ChannelResult {
    std::string net;
    std::string port;
    std::string channel;  ///< Such as `S2MM0`.
    Tile tile;
    std::uint64_t bytes = 0;
    std::uint64_t lock_stalls = 0;
    Cycle lock_stall_cycles = 0;
    Location where;
};

struct Result {
    Status status = Status::finished;
    std::string device;
    Frequency clock;
    unsigned logical_banks = 0;
    std::uint64_t iterations = 0;
    Cycle cycles = 0;
    double iteration_cycles = 0;
    bool has_period = true;  ///< If not, `iteration_cycles` is just `cycles`.

    std::vector<KernelResult> kernels;
    std::vector<TileResult> tiles;
    std::vector<PortBuffers> buffers;
    std::vector<BufferResult> statics;
    std::vector<Conflict> conflicts;  ///< The costliest first.
    std::vector<Conflict> dma_conflicts;
    std::vector<IoResult> io;
    std::vector<ChannelResult> channels;
    Bottleneck bottleneck;
    std::vector<Advice> advice;
    std::size_t conflicts_without_advice = 0;

    Deadlock deadlock;
    std::vector<Blockage> left_waiting;
    std::vector<ControllerResult> controllers;
    std::uint64_t ddr_window_ns = 1;  ///< What a row of `ddr_bandwidth.csv` covers.

    [[nodiscard]] std::uint64_t ddr_windows() const {
        return divide_up(clock.time_of(cycles), 1000 * ddr_window_ns);
    }

    /// The first that ran; null if there is none.
    [[nodiscard]] const KernelResult* kernel_of_unknown_length() const {
        for (const KernelResult& kernel : kernels) {
            if (kernel.length == Certainty::unknown && kernel.counters.calls > 0) return &kernel;
        }
        return nullptr;
    }
};

}  // namespace aiestall
