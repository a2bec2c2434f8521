#include <boost/algorithm/string.hpp>
#include <sstream>

#include <fmt/format.h>
#include "sim/api/project.h"
#include "sim/cli/options.h"
#include "sim/support/expression.h"
#include "sim/support/wording.h"

namespace aiestall {
namespace {

void read_trace_formats(const std::string& list, std::vector<const TraceFormat*>& traces) {
    std::vector<std::string> known;
    known.reserve(kTraceFormats.size());
    for (const TraceFormat& format : kTraceFormats) known.emplace_back(format.name);
    std::vector<std::string> names;
    boost::split(names, list, boost::is_any_of(",; "), boost::token_compress_on);
    for (const std::string& name : names) {
        const auto* format = std::ranges::find(
            kTraceFormats, fold(name), [](const TraceFormat& one) { return fold(one.name); });
        if (format == kTraceFormats.end())
            throw InputError({}, fmt::format("unknown trace format '{}'", name),
                             suggest(name, known, "formats"));
        if (std::ranges::count(traces, format) == 0) traces.push_back(format);
    }
}

CycleRange read_window(const std::string& text) {
    const std::size_t colon = text.find(':');
    const auto bound = [](std::string_view part, std::int64_t if_open) {
        return trim(part).empty() ? if_open : parse_integer(trim(part)).value_or(-1);
    };
    const std::int64_t from = bound(std::string_view(text).substr(0, colon), 0);
    const std::int64_t to = colon == std::string::npos
                                ? -1
                                : bound(std::string_view(text).substr(colon + 1), INT64_MAX);
    if (from < 0 || to <= from || from > limits::kCount)
        throw InputError({}, fmt::format("--window cannot be '{}'", text),
                         "write FROM:TO in cycles, as in 1000:1200; TO is the first one left out");
    return {static_cast<Cycle>(from), static_cast<Cycle>(to)};
}

class RunCommand final : public Command {
public:
    void describe(Options& options) override {
        options.add_simulation(source_, run_);
        options.add_force();
        options.add("--out", "DIR",
                    "Also write report.html, summary.json and the stall tables there",
                    recording_.folder);
        options.add(
            "--trace", "FORMAT,...",
            "Traces to write under --out: vcd, perfetto, perfetto-cycles, events, iron",
            [this](const std::string& list) { read_trace_formats(list, recording_.traces); });
        options.add("--window", "FROM:TO",
                    "The cycles for the traces, the timeline and the page's detail",
                    [this](const std::string& text) { recording_.window = read_window(text); });
        options.add_flag("--timeline", "Also print a few dozen cycles, a character each",
                         has_timeline_);
        options.add_count("--max-records", 0, "Stop writing stall rows and beats (default 1e6)",
                          recording_.max_records);
        options.add_count("--ddr-window-ns", 1,
                          "The time in a row of ddr_bandwidth.csv (default: about 100 rows)",
                          recording_.ddr_window_ns);
    }

    ExitStatus execute(Output& output) override {
        std::ostringstream timeline;
        recording_.timeline = has_timeline_ ? &timeline : nullptr;
        recording_.has_full_timeline = output.verbose;
        output.follow(run_);
        const Run run = open_project(source_, output).run(run_, recording_);
        output.print(run);
        if (has_timeline_)
            (output.json ? output.console.err : output.console.out) << '\n' << timeline.str();
        for (const Diagnostic& verdict : run.verdicts) output.show(verdict);
        return run.result.status == Status::finished && run.first_breach() != nullptr
                   ? ExitStatus::check_failed
                   : exit_status_for(run.result.status);
    }

private:
    DesignSource source_;
    RunOptions run_;
    Recording recording_;
    bool has_timeline_ = false;
};

}  // namespace

std::unique_ptr<Command> run_command() { return std::make_unique<RunCommand>(); }

}  // namespace aiestall
