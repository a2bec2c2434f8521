#include "models/clock/timeline.h"

#include <utility>

namespace aiestall {

Timeline::Alarm* Timeline::earliest() const {
    Alarm* first = order_.front();
    for (Alarm* alarm : order_) first = alarm->due_ < first->due_ ? alarm : first;
    return is_stopped_ || first->due_ == kNever ? nullptr : first;
}

void Timeline::notify(Picoseconds time) {
    const sc_core::sc_time due = sc_core::sc_time::from_value(time * picosecond_.value());
    event_.notify(due - std::min(due, sc_core::sc_time_stamp()));
}

void Timeline::ring_due() {
    if (is_by_itself_) return;
    for (Alarm* alarm = earliest(); alarm != nullptr; alarm = earliest()) {
        if (alarm->due_ > now()) return notify(alarm->due_);
        alarm->due_ = kNever;
        alarm->ring_();
    }
}

void Timeline::leave_the_kernel() {
    is_by_itself_ = true;
    // SystemC warns of a start that finds nothing to do.
    event_.notify(sc_core::SC_ZERO_TIME);
}

void Timeline::run_by_itself() {
    for (Alarm* alarm = earliest(); alarm != nullptr; alarm = earliest()) {
        now_ = std::exchange(alarm->due_, kNever);
        alarm->ring_();
    }
}

}  // namespace aiestall
