#pragma once

#include <deque>
#include <functional>
#include <systemc>

#include "models/base/units.h"

namespace aiestall {

/// The time that the clocks of one chip share. It follows SystemC's, through one event. Where no
/// module from outside takes part it can run without the kernel, which is quicker, and lets another
/// thread have the kernel meanwhile.
class Timeline {
public:
    /// Calls a module at a time of its choice.
    class Alarm {
    public:
        Alarm(Timeline& timeline, std::function<void()> ring)
            : timeline_(timeline), ring_(std::move(ring)) {}

        /// As with an `sc_event`, an earlier time that is pending stands.
        void set(Picoseconds time) {
            if (time >= due_) return;
            due_ = time;
            if (!timeline_.is_by_itself_) timeline_.notify(time);
        }

    private:
        friend class Timeline;

        Timeline& timeline_;
        std::function<void()> ring_;
        Picoseconds due_ = kNever;
    };

    [[nodiscard]] Alarm& add_alarm(std::function<void()> ring) {
        return *order_.emplace_back(&alarms_.emplace_back(*this, std::move(ring)));
    }
    [[nodiscard]] Picoseconds now() const {
        return is_by_itself_ ? now_ : in_picoseconds(sc_core::sc_time_stamp());
    }
    // These two never call the kernel.
    [[nodiscard]] sc_core::sc_time span(Picoseconds time) const {
        return picosecond_ * static_cast<double>(time);
    }
    [[nodiscard]] Picoseconds in_picoseconds(const sc_core::sc_time& time) const {
        return time.value() / picosecond_.value();
    }

    /// Its owner calls `ring_due` whenever this fires.
    [[nodiscard]] const sc_core::sc_event& event() const { return event_; }
    void ring_due();
    [[nodiscard]] bool is_idle() const { return earliest() == nullptr; }
    /// No alarm rings any more.
    void stop() { is_stopped_ = true; }

    /// Call before SystemC starts. The alarms then wait for `run_by_itself`.
    void leave_the_kernel();
    /// Rings the alarms in order until none is set.
    void run_by_itself();

private:
    [[nodiscard]] Alarm* earliest() const;
    void notify(Picoseconds time);

    std::deque<Alarm> alarms_;
    std::vector<Alarm*> order_;
    Picoseconds now_ = 0;
    bool is_by_itself_ = false;
    bool is_stopped_ = false;
    sc_core::sc_time picosecond_{1, sc_core::SC_PS};
    sc_core::sc_event event_;
};

}  // namespace aiestall
