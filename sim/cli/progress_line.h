#pragma once

#include <fmt/format.h>

#include <chrono>
#include <ostream>

#include "sim/engine/simulate.h"
#include "sim/support/wording.h"

namespace aiestall {

/// A line on a terminal that a long run rewrites, and erases at its end.
class ProgressLine {
public:
    explicit ProgressLine(std::ostream& terminal, std::uint64_t iterations = 0)
        : terminal_(terminal), iterations_(iterations) {}
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;
    ~ProgressLine() {
        if (is_shown_) terminal_ << kErase << std::flush;
    }

    void show(const std::string& text) {
        const Clock::time_point now = Clock::now();
        if (now < due_) return;
        due_ = now + kInterval;
        is_shown_ = true;
        terminal_ << kErase << text << std::flush;
    }
    void show(const Progress& progress) {
        show(fmt::format("Simulating: cycle {}, {} of {} done", grouped(progress.cycles),
                         grouped(progress.iterations), counted(iterations_, "iteration")));
    }

private:
    using Clock = std::chrono::steady_clock;
    static constexpr std::chrono::milliseconds kInterval{300};
    static constexpr const char* kErase = "\r\x1b[K";

    std::ostream& terminal_;
    std::uint64_t iterations_;
    Clock::time_point due_ = Clock::now() + kInterval;
    bool is_shown_ = false;
};

}  // namespace aiestall
