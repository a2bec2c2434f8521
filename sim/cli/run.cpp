#include <spdlog/spdlog.h>

#include <sstream>

#include "sim/analysis/analyse.h"
#include "sim/analysis/check.h"
#include "sim/cli/command.h"
#include "sim/cli/progress_line.h"
#include "sim/explore/fifos/fifo_sizing.h"
#include "sim/explore/guesses.h"
#include "sim/explore/retrace.h"
#include "sim/report/json/summary_json.h"
#include "sim/report/output/run_files.h"
#include "sim/report/page/page.h"
#include "sim/report/text/summary_text.h"
#include "sim/report/traces/timeline.h"

namespace aiestall {
namespace {

class RunCommand {
public:
    RunCommand(const Request& request, const Console& console)
        : request_(request), console_(console), loaded_(request, console), image_(loaded_.image) {}

    ExitStatus execute() {
        if (!request_.out.empty()) open_folder();
        Cycle skipped = 0;
        const Outcome outcome = run_relieving_guesses(loaded_.image, loaded_.diagnostics, [&] {
            if (folder_) log_.emplace(image_, request_.max_records, request_.ddr_window_ns);
            ProgressLine line(console_.err, image_.iterations);
            RunOptions options = options_with(line);
            options.probe = log_ ? &*log_ : nullptr;
            options.skipped = &skipped;
            return simulate(image_, options);
        });
        spdlog::debug("islands skipped {} in all", counted(skipped, "cycle"));
        result_ = analyse(image_, outcome);
        if (request_.ddr_window_ns > 0) result_.ddr_window_ns = request_.ddr_window_ns;
        if (log_) log_->close();
        warn_of_cuts(outcome);
        loaded_.show_new_warnings();
        const std::vector<Diagnostic>& warnings = loaded_.diagnostics.all();
        result_.findings.insert(result_.findings.begin(), warnings.begin(), warnings.end());
        if (loaded_.design && result_.deadlock.may_yield_to_fifos())
            advise_on_fifos(*loaded_.design);
        const std::vector<Diagnostic> breaches = check_run(image_, outcome);
        result_.findings.insert(result_.findings.end(), breaches.begin(), breaches.end());

        if (request_.json) {
            JsonWriter json(console_.out);
            write_summary(json, result_);
        } else {
            write_summary_text(console_.out, result_, request_.verbose);
        }
        write_detail();
        bool holds = true;
        for (const Diagnostic& breach : breaches) {
            holds = holds && breach.severity != Severity::error;
            if (!request_.quiet || breach.severity == Severity::error)
                console_.err << render(breach);
        }
        return result_.status == Status::finished && !holds ? ExitStatus::check_failed
                                                            : exit_status_for(result_.status);
    }

private:
    void open_folder() {
        std::vector<std::string> names = run_file_names(image_);
        names.emplace_back(kPageFile);
        for (const TraceFormat* format : request_.traces) names.emplace_back(format->file);
        folder_.emplace(request_.out, request_.inputs()).reserve(names);
    }

    [[nodiscard]] RunOptions options_with(ProgressLine& line) const {
        RunOptions options = request_.run;
        if (console_.shows_progress && !request_.quiet)
            options.on_progress = [&line](const Progress& progress) { line.show(progress); };
        return options;
    }

    void warn_of_cuts(const Outcome& outcome) {
        Diagnostics& diagnostics = loaded_.diagnostics;
        if (request_.window && request_.window->from >= outcome.cycles) {
            diagnostics.warn({}, "window", "--window starts after the end of the run",
                             fmt::format("the run has the cycles 0:{}", outcome.cycles));
        }
        if (!log_) return;
        const std::uint64_t stalls = stalls_in(outcome) - log_->stalls().size();
        const std::uint64_t beats = beats_in(image_, outcome) - log_->beats().size();
        if (stalls + beats > 0) {
            diagnostics.warn({}, "max_records",
                             fmt::format("the records are cut at {}: {} and {} are left out",
                                         grouped(request_.max_records), counted(stalls, "stall"),
                                         counted(beats, "beat")),
                             "the totals are still exact; raise --max-records for more rows");
        }
        if (result_.ddr_windows() > log_->most_ddr_windows()) {
            diagnostics.warn({}, "max_records",
                             fmt::format("ddr_bandwidth.csv is cut at {} rows",
                                         grouped(log_->most_ddr_windows())),
                             "raise --ddr-window-ns or --max-records");
        }
    }

    void advise_on_fifos(const Design& design) {
        // A FIFO would only put off the hang that unequal rates cause.
        const auto mismatch =
            std::ranges::find(result_.findings, "rate_mismatch", &Diagnostic::rule);
        if (mismatch == result_.findings.end())
            return confirm_fifo_cure(design, request_.run, result_.advice.front());
        result_.advice.front() = {.problem = "The rates do not match: " + mismatch->problem + '.',
                                  .cure = "No FIFO cures that; " + mismatch->hint + '.'};
    }

    /// The files and the timeline. One more run serves all that need single cycles.
    void write_detail() {
        const CycleRange window = request_.window.value_or(CycleRange{});
        std::vector<TraceSink*> sinks;
        std::deque<Excerpt> excerpts;
        std::vector<TraceWriter> writers;
        std::optional<Excerpt> timeline;
        if (folder_) excerpts = page_excerpts(image_, result_, window);
        sinks.reserve(excerpts.size() + request_.traces.size() + 1);
        for (Excerpt& excerpt : excerpts) sinks.push_back(&excerpt);
        for (const TraceFormat* format : request_.traces) {
            writers.push_back(format->make(folder_->open(format->file), image_, window));
            sinks.push_back(writers.back().get());
        }
        if (request_.timeline)
            sinks.push_back(&timeline.emplace(image_, timeline_scope(result_, request_.window)));
        if (sinks.empty()) return;
        {
            ProgressLine line(console_.err, image_.iterations);
            retrace(image_, result_.cycles, sinks, options_with(line));
        }
        if (timeline) {
            write_timeline((request_.json ? console_.err : console_.out) << '\n', image_, *timeline,
                           request_.verbose);
        }
        if (!folder_) return;
        write_run_files(*folder_, image_, result_, *log_);
        folder_->write(kPageFile, [&](std::ostream& out) {
            write_run_page(out, request_.title(), image_, result_, *log_, excerpts);
        });
        folder_->publish();
        spdlog::debug("wrote {} to {}", counted(log_->stalls().size(), "stall"), request_.out);
    }

    const Request& request_;
    const Console& console_;
    LoadedDesign loaded_;
    const Image& image_;
    std::optional<OutputFolder> folder_;
    std::optional<StallLog> log_;
    Result result_;
};

}  // namespace

ExitStatus run_command(const Request& request, const Console& console) {
    if (!request.traces.empty() && request.out.empty())
        throw InputError({}, "--trace writes files, and has no folder for them", "add --out DIR");
    if (request.window && request.out.empty() && !request.timeline)
        throw InputError({}, "--window has nothing to show its cycles in",
                         "add --timeline, or --out DIR");
    return RunCommand(request, console).execute();
}

}  // namespace aiestall
