#include "sim/cli/output.h"

#include <fmt/format.h>

#include "sim/support/wording.h"

namespace aiestall {
namespace {

std::string time_left(double seconds) {
    constexpr double kMinute = 60;
    if (seconds < 2 * kMinute) return fmt::format("about {:.0f} s left", std::ceil(seconds));
    if (seconds < 2 * kMinute * kMinute)
        return fmt::format("about {:.0f} min left", seconds / kMinute);
    return fmt::format("about {:.0f} h left", seconds / kMinute / kMinute);
}

}  // namespace

void Output::show_progress(const std::string& text, double share) {
    const Clock::time_point now = Clock::now();
    if (share < std::exchange(share_, share) / 2) begun_ = now;
    if (!console.shows_progress || quiet || now < due_) return;
    due_ = now + kInterval;
    is_progress_shown_ = true;
    const double spent = std::chrono::duration<double>(now - begun_).count();
    console.err << kErase << text << "; "
                << (share > 0 && share < 1 ? time_left(spent * (1 - share) / share)
                                           : "the time left is not known yet")
                << std::flush;
}

void Output::follow(RunOptions& run) {
    if (!console.shows_progress) return;
    run.on_progress = [this](const Progress& progress) {
        show_progress(
            fmt::format("{}: cycle {}", progress.is_trial ? "In a trial run" : "Simulating",
                        grouped(progress.cycles)),
            progress.share);
    };
}

}  // namespace aiestall
