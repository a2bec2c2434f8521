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

    /// A guess says nothing of the real kernel's conflicts, nor does code whose banks are all
    /// unknown.
    [[nodiscard]] bool has_unknown_stalls() const {
        return is_assumed || (has_unknown_banks && !touches_memory);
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
    bool is_guessed = false;  ///< An assumed program has a part in it.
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
    double beat_to_beat_mb_per_s = 0;  ///< From its first beat to its last, as Vitis has it.
    std::optional<DdrPortResult> ddr;
    Location where;
    double mb_per_s = 0;
    bool is_result = false;  ///< It counts for the design's throughput.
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

/// Whether a design has one, and how that is known.
enum class SteadyState : std::uint8_t {
    recurs,      ///< Its whole state comes again, so the period is exact.
    settles,     ///< The period is a mean that no longer drifts.
    input_ends,  ///< Before it has settled.
    unsettled,   ///< Within the budget.
    hangs,       ///< In a longer run.
    not_sought,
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
    bool has_fixed_work = false;
    std::optional<Cycle> least_cycles;  ///< Of such work, without the conflicts that are guesses.
    SteadyState steady_state = SteadyState::not_sought;
    std::uint64_t steady_iterations = 0;  ///< Of the run that showed that.
    double mb_per_s = 0;                  ///< Of all its results.
    double run_mb_per_s = 0;              ///< The same over the whole run.
    std::optional<Cycle> latency_cycles;  ///< To the first word of any output.
    /// The least and the most of `length` with other DDR addresses, where we chose them and they
    /// matter.
    std::optional<std::pair<double, double>> length_range;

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

    [[nodiscard]] bool is_steady() const { return steady_state <= SteadyState::settles; }
    /// What a better design shortens: the period, or where the work is fixed the whole run.
    [[nodiscard]] double length() const {
        return has_fixed_work ? static_cast<double>(least_cycles.value_or(cycles))
                              : iteration_cycles;
    }
    /// The share of the time that `busy` cycles are, leaving out how a steady run starts and ends.
    [[nodiscard]] double share_of(double busy) const {
        const double span = is_steady() && !has_fixed_work
                                ? iteration_cycles * static_cast<double>(iterations)
                                : static_cast<double>(cycles);
        return std::min(busy / std::max(span, 1.0), 1.0);
    }
    /// The first that ran; null if there is none. With one, the period is only a lower bound.
    [[nodiscard]] const KernelResult* assumed_kernel() const {
        for (const KernelResult& kernel : kernels) {
            if (kernel.is_assumed && kernel.counters.calls > 0) return &kernel;
        }
        return nullptr;
    }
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
