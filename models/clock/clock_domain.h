#pragma once

#include <exception>
#include <functional>
#include <systemc>

#include "models/clock/scheduler.h"

namespace aiestall {

/// The array's clock. It wakes once for each cycle in which something can happen, so SystemC runs
/// out of events when the run has finished, reached its limit, or cannot move.
class ClockDomain final : public sc_core::sc_module {
public:
    /// Called now and then, between two cycles. Returns whether to go on.
    using Heartbeat = std::function<bool(const Scheduler&)>;

    /// Runs no cycle from `limit` on.
    ClockDomain(const sc_core::sc_module_name& name, Frequency frequency, Cycle limit,
                Heartbeat heartbeat);

    [[nodiscard]] Scheduler& scheduler() { return scheduler_; }
    /// For a module with a clock of its own: steps `agent` in `cycle`, which starts after now.
    void wake_from_outside(Agent& agent, Cycle cycle) {
        scheduler_.wake(agent, cycle);
        if (!failure_) schedule_edge();
    }
    /// Throws what a model threw. SystemC would have replaced it with a report of its own.
    void rethrow_failure() const;

private:
    SC_HAS_PROCESS(ClockDomain);
    static constexpr unsigned kStepsPerHeartbeat = 256;

    void start_of_simulation() override {
        if (!scheduler_.finished() && scheduler_.next_cycle() < limit_)
            edge_.notify(sc_core::SC_ZERO_TIME);
    }
    void tick();
    void schedule_edge();

    Scheduler scheduler_;
    Frequency frequency_;
    Cycle limit_;
    Heartbeat heartbeat_;
    unsigned steps_ = 0;
    sc_core::sc_event edge_;
    std::exception_ptr failure_;
};

}  // namespace aiestall
