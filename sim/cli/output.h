#pragma once

#include <chrono>

#include "sim/cli/command_line.h"
#include "sim/engine/simulate.h"
#include "sim/support/diagnostics.h"
#include "sim/support/json_writer.h"

namespace aiestall {

/// The console, as --format, -v and -q want it used.
class Output {
public:
    explicit Output(const Console& of) : console(of) {}
    Output(const Output&) = delete;
    Output& operator=(const Output&) = delete;
    ~Output() { erase_progress(); }

    template <class Data>
    void print(const Data& data) {
        erase_progress();
        if (!json) return write_text(console.out, data, verbose);
        JsonWriter writer(console.out);
        write_json(writer, data);
    }

    /// With -q, only an error.
    void show(const Diagnostic& finding) {
        erase_progress();
        if (!quiet || finding.severity == Severity::error) console.err << render(finding);
    }

    /// On a line of the terminal that is written over, if the work takes a while. `share` is how
    /// much of it is done, or 0 if that is not known; when it falls, other work has begun.
    void show_progress(const std::string& text, double share);
    /// Has `run` show each simulation so.
    void follow(RunOptions& run);

    const Console& console;
    bool json = false;
    bool verbose = false;
    bool quiet = false;
    bool force = false;

private:
    using Clock = std::chrono::steady_clock;
    static constexpr std::chrono::milliseconds kInterval{300};
    static constexpr const char* kErase = "\r\x1b[K";

    void erase_progress() {
        if (std::exchange(is_progress_shown_, false)) console.err << kErase << std::flush;
    }

    Clock::time_point due_ = Clock::now() + kInterval;
    bool is_progress_shown_ = false;
    Clock::time_point begun_ = Clock::now();
    double share_ = 0;
};

}  // namespace aiestall
