#include "models/clock/clock_domain.h"

namespace aiestall {

ClockDomain::ClockDomain(const sc_core::sc_module_name& name, Frequency frequency, Cycle limit,
                         Heartbeat heartbeat)
    : sc_module(name), frequency_(frequency), limit_(limit), heartbeat_(std::move(heartbeat)) {
    SC_METHOD(tick);
    sensitive << edge_;
    dont_initialize();
}

void ClockDomain::rethrow_failure() const {
    if (failure_) std::rethrow_exception(failure_);
}

void ClockDomain::tick() {
    try {
        scheduler_.step();
        if (++steps_ % kStepsPerHeartbeat == 0 && heartbeat_ && !heartbeat_(scheduler_))
            limit_ = scheduler_.elapsed();
        schedule_edge();
    } catch (...) {
        failure_ = std::current_exception();
    }
}

void ClockDomain::schedule_edge() {
    const Cycle next = scheduler_.next_cycle();
    if (scheduler_.finished() || next >= limit_) return;
    const Picoseconds now = simcontext()->time_stamp().value();
    // An edge of this very instant has its wake-up pending already.
    if (frequency_.time_of(next) > now)
        edge_.notify(sc_core::sc_time::from_value(frequency_.time_of(next) - now));
}

}  // namespace aiestall
