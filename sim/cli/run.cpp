#include <spdlog/spdlog.h>

#include "sim/analysis/analyse.h"
#include "sim/cli/command.h"
#include "sim/cli/progress_line.h"
#include "sim/mapping/mapping.h"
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
    Diagnostics diagnostics;
    const Image image = map_design(
        read_design(load_design_tree(request.source, diagnostics), diagnostics), diagnostics);
    spdlog::debug("mapped {}, {} and {}", counted(image.cores.size(), "core"),
                  counted(image.buffers.size(), "buffer"), counted(image.flows.size(), "route"));
    std::size_t warnings_shown = 0;
    const auto show_warnings = [&] {
        while (!request.quiet && warnings_shown < diagnostics.all().size())
            console.err << render(diagnostics.all()[warnings_shown++]);
    };
    show_warnings();

    std::optional<OutputFolder> folder;
    if (!request.out.empty()) folder.emplace(request.out);
    StallLog log(image, request.max_records);
    Result result =
        analyse(image, simulate_with_progress(image, folder ? &log : nullptr, request, console));
    log.close();
    report_cut(log, request.max_records, diagnostics);
    show_warnings();
    result.findings = diagnostics.all();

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
    if (result.status == Status::finished) return ExitStatus::fine;
    return result.status == Status::deadlock ? ExitStatus::deadlock : ExitStatus::cycle_limit;
}

}  // namespace aiestall
