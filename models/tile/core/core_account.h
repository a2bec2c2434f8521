#pragma once

#include <vector>

#include "models/clock/context.h"

namespace aiestall {

/// Charges each cycle of a core to one state and one kernel, and tells the probe of stalls.
class CoreAccount {
public:
    CoreAccount(const Context& context, CoreId core)
        : image_(context.image),
          scheduler_(context.scheduler),
          probe_(context.probe),
          tracer_(context.tracer),
          agent_(AgentId::of(core)),
          kernels_(context.image.cores[core].kernels.size()),
          current_(kernels_.data()),
          kernel_(context.image.cores[core].kernels.front()) {}

    /// The cycles from `now` on are spent in `state`. Returns whether that is a change.
    bool enter(CoreState state, Cycle now) {
        if (state == state_) return false;
        if (probe_ != nullptr && (is_stall(state_) || is_stall(state))) [[unlikely]] {
            scheduler_.count_report();
            if (is_stall(state_)) probe_->stall_ended(now, agent_);
        }
        if (state_ > CoreState::memory) settle_wait(now);
        settle(now);
        state_ = state;
        if (is_stall(state)) ++current_->stalls[state];
        trace(now);
        return true;
    }

    /// The run was `end` cycles long. Those after the program's end count for the last kernel.
    void close(Cycle end) {
        enter(CoreState::done, end);
        current_ = &kernels_.back();
        settle(end);
    }

    /// Some of the cycles since the last change were memory stalls.
    void add_memory_stalls(std::uint64_t stalls, Cycle cycles) {
        current_->stalls[CoreState::memory] += stalls;
        current_->cycles[CoreState::memory] += cycles;
        since_ += cycles;
        if (stalls > 0) scheduler_.count_report();
    }
    /// The stream, cascade or lock stall that was just entered is that of a bundle.
    void blame(std::uint32_t instruction) { blamed_ = instruction; }
    /// The cycles from `now` on count for `kernel`.
    void serve(KernelId kernel, Cycle now) {
        if (!kernel || kernel == kernel_) return;
        settle(now);
        kernel_ = kernel;
        current_ = &kernels_[image_.kernels[kernel].turn];
        trace(now);
    }

    /// A bundle with these events retires.
    [[gnu::noinline]] void mark(unsigned events, Cycle now) {
        if ((events & 2U) != 0 && event_start_ != kNever) {
            ++current_->event_spans;
            current_->event_cycles += now - std::exchange(event_start_, kNever);
        }
        if ((events & 1U) != 0) event_start_ = now;
        if (tracer_ != nullptr) scheduler_.count_report();
        for (unsigned number = 0; number < 2 && tracer_ != nullptr; ++number) {
            if ((events >> number & 1U) != 0) tracer_->marked({now, agent_, number});
        }
    }

    void describe(Snapshot& snapshot) {
        if (state_ <= CoreState::memory) settle(snapshot.now());
        snapshot.same(kernel_.index, state_, blamed_.value_or(~0U), event_start_ == kNever);
        snapshot.stamp(event_start_);
        snapshot.stamp(since_);
        for (KernelCounters& kernel : kernels_) {
            for (const CoreState state : kCoreStates) {
                snapshot.counter(kernel.cycles[state]);
                snapshot.counter(kernel.stalls[state]);
            }
            for (std::uint64_t* count : {&kernel.calls, &kernel.call_cycles, &kernel.vector_cycles,
                                         &kernel.event_spans, &kernel.event_cycles})
                snapshot.counter(*count);
            for (Cycle& cycles : kernel.waits_by_instruction) snapshot.counter(cycles);
        }
    }

    [[nodiscard]] Tracer* tracer() const { return tracer_; }
    [[nodiscard]] CoreState state() const { return state_; }
    [[nodiscard]] KernelId kernel() const { return kernel_; }
    [[nodiscard]] KernelCounters& current() { return *current_; }
    /// In the order of the core's kernels. Complete after `close`.
    [[nodiscard]] const std::vector<KernelCounters>& kernels() const { return kernels_; }

private:
    [[gnu::always_inline]] void settle(Cycle now) {
        current_->cycles[state_] += now - std::exchange(since_, now);
    }

    [[gnu::noinline]] void settle_wait(Cycle now) {
        if (!blamed_) return;
        std::vector<Cycle>& waits = current_->waits_by_instruction;
        if (waits.size() <= *blamed_) waits.resize(*blamed_ + 1);
        waits[*std::exchange(blamed_, std::nullopt)] += now - since_;
    }
    void trace(Cycle now) {
        if (tracer_ == nullptr) [[likely]]
            return;
        scheduler_.count_report();
        tracer_->changed({now, agent_, state_, kernel_});
    }

    const Image& image_;
    Scheduler& scheduler_;
    Probe* probe_;
    Tracer* tracer_;
    AgentId agent_;
    std::vector<KernelCounters> kernels_;
    KernelCounters* current_;
    KernelId kernel_;
    CoreState state_ = CoreState::wrapper;
    Cycle since_ = 0;
    Cycle event_start_ = kNever;
    std::optional<std::uint32_t> blamed_;
};

}  // namespace aiestall
