#include <spdlog/spdlog.h>

#include "sim/analysis/analyse.h"
#include "sim/analysis/check.h"
#include "sim/cli/command.h"
#include "sim/cli/progress_line.h"
#include "sim/explore/fifo_sizing.h"
#include "sim/explore/guesses.h"
#include "sim/mapping/constraints/constraint_check.h"
#include "sim/report/output_folder.h"
#include "sim/report/summary_json.h"
#include "sim/report/summary_text.h"

namespace aiestall {
namespace {

Outcome simulate_with_progress(const Image& image, Probe* probe, const Request& request,
                               const Console& console) {
    ProgressLine line(console.err, image.iterations);
    RunOptions options{request.max_cycles, probe};
    if (console.shows_progress && !request.quiet)
        options.on_progress = [&](const Progress& progress) { line.show(progress); };
    return simulate(image, options);
}

void report_cut(const StallLog& log, std::uint64_t limit, Diagnostics& diagnostics) {
    if (log.stalls_left_out() + log.beats_left_out() == 0) return;
    diagnostics.warn(
        {}, "max_records",
        fmt::format("the records are cut at {}: {} and {} are left out", grouped(limit),
                    counted(log.stalls_left_out(), "stall"), counted(log.beats_left_out(), "beat")),
        "the totals are still exact; raise --max-records for more rows");
}

}  // namespace

ExitStatus run_command(const Request& request, const Console& console) {
    LoadedDesign loaded(request, console);
    const Image& image = loaded.image;
    std::optional<OutputFolder> folder;
    if (!request.out.empty()) folder.emplace(request.out);
    std::optional<StallLog> records;
    Outcome outcome;
    do {
        records.emplace(image, request.max_records, request.ddr_window_ns);
        outcome = simulate_with_progress(image, folder ? &*records : nullptr, request, console);
    } while (relieve_guesses(loaded.image, outcome, loaded.diagnostics));
    StallLog& log = *records;
    log.close();
    Result result = analyse(image, outcome);
    std::vector<Diagnostic> breaches = check_constraints(image);
    std::ranges::move(check_stall_limits(image, outcome), std::back_inserter(breaches));
    report_cut(log, request.max_records, loaded.diagnostics);
    if (request.ddr_window_ns > 0) result.ddr_window_ns = request.ddr_window_ns;
    if (folder && result.ddr_windows() > log.most_ddr_windows()) {
        loaded.diagnostics.warn(
            {}, "max_records",
            fmt::format("ddr_bandwidth.csv is cut at {} rows", grouped(log.most_ddr_windows())),
            "raise --ddr-window-ns or --max-records");
    }
    loaded.show_new_warnings();
    result.findings.insert(result.findings.begin(), loaded.diagnostics.all().begin(),
                           loaded.diagnostics.all().end());
    if (result.deadlock.may_yield_to_fifos()) {
        // A FIFO would only put off the hang that unequal rates cause.
        const auto mismatch =
            std::ranges::find(result.findings, "rate_mismatch", &Diagnostic::rule);
        if (mismatch == result.findings.end()) {
            confirm_fifo_cure(loaded.design, request.max_cycles, result.advice.front());
        } else {
            result.advice.front() = {
                .problem = "The rates do not match: " + mismatch->problem + '.',
                .cure = "No FIFO cures that; " + mismatch->hint + '.'};
        }
    }

    result.findings.insert(result.findings.end(), breaches.begin(), breaches.end());

    if (request.json) {
        JsonWriter json(console.out);
        write_summary(json, result);
    } else {
        write_summary_text(console.out, result, request.verbose);
    }
    if (folder) {
        write_run_files(*folder, image, result, log);
        spdlog::debug("wrote {} to {}", counted(log.stalls().size(), "stall"), request.out);
    }
    bool holds = true;
    for (const Diagnostic& breach : breaches) {
        holds = holds && breach.severity != Severity::error;
        if (!request.quiet || breach.severity == Severity::error) console.err << render(breach);
    }
    return result.status == Status::finished && !holds ? ExitStatus::check_failed
                                                       : exit_status_for(result.status);
}

}  // namespace aiestall
