#include "sim/explore/recording.h"

#include <spdlog/spdlog.h>

#include "sim/report/output/run_files.h"
#include "sim/report/page/page.h"
#include "sim/report/sentences/findings.h"
#include "sim/report/traces/timeline.h"
#include "sim/support/wording.h"

namespace aiestall {
namespace {

/// The second run that gives the page its single cycles stops where the records do, so that a long
/// run is not paid for twice. Its start is shown in any case.
Cycle end_of_detail(const Run& run, const StallLog& log) {
    constexpr Cycle kAlwaysShown = 1U << 16U;
    if (log.stalls().size() == stalls_in(run.outcome)) return kNever;
    return std::max(kAlwaysShown, log.stalls().empty() ? 0 : log.stalls().back().start + 1);
}

}  // namespace

Recorder::Recorder(Build built, const RunOptions& options, const Recording& wanted,
                   const WritePolicy& policy)
    : run{.image = std::move(built.image),
          .language = built.language,
          .configurations = std::move(built.configurations),
          .shown_configuration = built.configuration,
          .with_iterations = std::move(built.with_iterations)},
      options_(options),
      wanted_(wanted) {
    spdlog::debug("mapped {}, {} and {}", counted(run.image.cores.size(), "core"),
                  counted(run.image.buffers.size(), "buffer"),
                  counted(run.image.flows.size(), "route"));
    if (!wanted.folder.empty()) {
        std::vector<std::string> names = run_file_names(run.image);
        names.emplace_back(kPageFile);
        for (const TraceFormat* format : wanted.traces) names.emplace_back(format->file);
        folder_.emplace(wanted.folder, "run", policy).reserve(names);
    }
    Effort effort;
    evaluate(run, std::move(built.diagnostics), [&] {
        RunOptions watched = options;
        if (wanted.has_page())
            watched.probe = &log_.emplace(run.image, wanted.max_records, wanted.ddr_window_ns);
        watched.effort = &effort;
        return simulate(run.image, watched);
    });
    spdlog::debug("islands skipped {} in all", counted(effort.skipped, "cycle"));
    if (wanted.ddr_window_ns > 0) run.result.ddr_window_ns = wanted.ddr_window_ns;
    if (log_) log_->close();
    warn_of_cuts();
}

void Recorder::warn_of_cuts() {
    if (wanted_.window && wanted_.window->from >= run.result.cycles)
        run.warnings.push_back(late_window_warning(run.result.cycles));
    if (!log_) return;
    const std::uint64_t stalls = stalls_in(run.outcome) - log_->stalls().size();
    const std::uint64_t beats = beats_in(run.image, run.outcome) - log_->beats().size();
    if (stalls + beats > 0)
        run.warnings.push_back(cut_records_warning(wanted_.max_records, stalls, beats));
    if (run.result.ddr_windows() > log_->most_ddr_windows())
        run.warnings.push_back(cut_bandwidth_warning(log_->most_ddr_windows()));
}

// One more run serves all that need single cycles.
void Recorder::write(const std::string& title) {
    const CycleRange window = wanted_.window.value_or(CycleRange{});
    std::vector<TraceSink*> sinks;
    std::deque<Excerpt> excerpts;
    std::vector<TraceWriter> writers;
    std::optional<Excerpt> timeline;
    if (log_) {
        const Cycle end = std::max(end_of_detail(run, *log_), wanted_.window ? window.to : 0);
        excerpts =
            page_excerpts(run.image, run.result, {window.from, std::min(window.to, end)}, end);
    }
    sinks.reserve(excerpts.size() + wanted_.traces.size() + 1);
    for (Excerpt& excerpt : excerpts) sinks.push_back(&excerpt);
    for (const TraceFormat* format : wanted_.traces)
        sinks.push_back(
            writers.emplace_back(format->make(folder_->open(format->file), run.image, window))
                .get());
    if (wanted_.timeline != nullptr)
        sinks.push_back(&timeline.emplace(run.image, timeline_scope(run.result, wanted_.window)));
    if (sinks.empty()) return;
    retrace(run, sinks, options_);
    if (timeline)
        write_timeline(*wanted_.timeline, run.image, *timeline, wanted_.has_full_timeline);
    if (!log_) return;
    const std::string page = run_page_data(title, run, &*log_, excerpts);
    if (wanted_.page_data != nullptr) *wanted_.page_data = page;
    if (!folder_) return;
    write_run_files(*folder_, run, *log_);
    folder_->write(kPageFile, [&](std::ostream& out) { write_page(out, title, page); });
    folder_->publish();
    spdlog::debug("wrote {} to {}", counted(log_->stalls().size(), "stall"), wanted_.folder);
}

}  // namespace aiestall
