#include <thread>

#include "sim/cli/command.h"
#include "sim/cli/slurm.h"
#include "sim/explore/evaluate.h"
#include "sim/explore/sweep/saved_sweep.h"
#include "sim/explore/sweep/sweep_grid.h"
#include "sim/explore/sweep/worker_pool.h"
#include "sim/input/mlir/mlir_reader.h"
#include "sim/report/output/draft_file.h"
#include "sim/report/tables/sweep_plot.h"
#include "sim/report/tables/sweep_table.h"
#include "sim/support/text_file.h"

namespace aiestall {
namespace {

DesignSource source_at(const Request& request, const SweepGrid& grid, std::uint64_t point) {
    const std::vector<std::string> values = grid.values_at(point);
    DesignSource source = request.source;
    for (std::size_t axis = 0; axis < values.size(); ++axis)
        source.settings.push_back(grid.paths()[axis] + '=' + values[axis]);
    return source;
}

std::string run_point(const Request& request, const SweepGrid& grid, std::uint64_t point) {
    const auto load = [&](Diagnostics& found) {
        return load_image(source_at(request, grid, point), found);
    };
    return sweep_row(grid.values_at(point), try_variant("", load, request.run));
}

/// Nothing if it is faulty. Rows have no room for warnings, such as that of a parameter that
/// nothing uses, so those of this point stand for all.
std::optional<Image> load_first_point(const Request& request, const SweepGrid& grid,
                                      std::ostream& err) {
    Diagnostics diagnostics;
    std::optional<Image> image;
    diagnostics.attempt(
        [&] { image = load_as_far_as_legal(source_at(request, grid, 0), diagnostics); });
    for (const Diagnostic& finding : diagnostics.all()) {
        if (finding.severity == Severity::warning && !request.quiet) err << render(finding);
    }
    return image;
}

/// Beside the design, all that decides the rows.
std::vector<std::string> inputs_of(const Request& request, const SweepGrid& grid,
                                   const std::optional<Image>& first_point) {
    std::vector<std::string> inputs = request.vary;
    inputs.push_back(std::to_string(request.run.max_cycles));
    if (mlir::is_mlir(request.source.design)) {
        inputs.push_back(read_text_file(mlir::file_of(request.source.design)));
        inputs.push_back(std::to_string(request.source.mlir_case));
    }
    // A design with no compiled code adds nothing, and so keeps the fingerprint that it had.
    if (first_point) {
        for (const Function& function : first_point->functions) {
            for (const DisassembledBundle& bundle : function.disassembly)
                inputs.push_back(bundle.text);
        }
    }
    for (const std::string& value : grid.listed_values()) {
        std::error_code ignored;
        if (std::filesystem::is_regular_file(value, ignored))
            inputs.push_back(read_text_file(value));
    }
    return inputs;
}

/// The rows of a sweep in version 1 were made with the devices' rules of that time, and the rest of
/// its rows must be too.
Request with_rules_of_version_1(Request request, const std::optional<Image>& first_point,
                                const Node& root) {
    std::vector<std::string> rules{"hardware.conflict_holds_next_bundle=false"};
    const Node* hardware = root.find("hardware");

    if ((hardware == nullptr || hardware->find("arbitration") == nullptr) && first_point &&
        first_point->device.name == "npu2")
        rules.emplace_back("hardware.arbitration=round_robin");

    request.source.settings.insert(request.source.settings.end(), rules.begin(), rules.end());
    return request;
}

void check_options(const Request& request) {
    if (request.vary.empty())
        throw InputError({}, "there is nothing to sweep",
                         "add --vary, as in --vary iterations=1..8");
    if (request.json) throw InputError({}, "'sweep' prints CSV only", "leave out --format");
    if ((request.resume || request.collect || request.slurm) && request.out.empty())
        throw InputError({}, "--resume, --slurm and --collect work on a saved sweep",
                         "name it with --out DIR");
    if (request.slurm && (request.collect || !request.shard.empty() || !request.plot.empty()))
        throw InputError({}, "--slurm only submits the shards",
                         "afterwards, run the command again with --collect in its place");
    if (request.collect && !request.shard.empty())
        throw InputError({}, "--collect merges all the shards", "leave out --shard");
}

void run_shard(const Request& request, const SweepGrid& grid, Shard shard,
               std::optional<SavedSweep>& saved, const SavedSweep::Lines& print) {
    constexpr std::uint64_t kMostJobs = 512;
    const std::uint64_t rows = shard.rows_in(grid.points());
    const std::uint64_t done =
        std::min(rows, saved ? saved->open(shard, request.resume, print) : 0);
    const auto point_of = [&](std::uint64_t task) {
        return shard.index + (done + task) * shard.of;
    };
    const std::uint64_t jobs =
        request.jobs > 0 ? request.jobs : std::thread::hardware_concurrency();
    run_in_workers(
        rows - done, std::clamp<std::uint64_t>(jobs, 1, kMostJobs),
        [&](std::uint64_t task) { return run_point(request, grid, point_of(task)); },
        [&](std::uint64_t task, std::optional<std::string> row) {
            if (!row) row = sweep_row(grid.values_at(point_of(task)), {.fault = "its worker died"});
            if (saved) saved->append(*row);
            print(*row);
        });
}

}  // namespace

ExitStatus sweep_command(const Request& request, const Console& console) {
    check_options(request);
    const SweepGrid grid(request.vary);
    const Shard shard = request.shard.empty() ? Shard{} : Shard::parse(request.shard);
    Diagnostics diagnostics;
    const Node root = mlir::is_mlir(request.source.design)
                          ? mlir::read_overlays(request.source, diagnostics)
                          : load_design_tree(request.source, diagnostics);
    diagnostics.throw_if_errors();
    const std::optional<Image> first_point = request.quiet && (request.out.empty() || request.slurm)
                                                 ? std::nullopt
                                                 : load_first_point(request, grid, console.err);
    if (request.slurm) {
        const std::uint64_t shards = Shard::parse(fmt::format("0/{}", request.shards)).of;
        console.out << fmt::format(
            "Submitted job {} with {}. When it has ended, run this with --collect for --slurm.\n",
            submit_to_slurm(request, shards), counted(shards, "shard"));
        return ExitStatus::fine;
    }

    const std::string header = sweep_header(grid.paths());
    std::optional<SavedSweep> saved;
    if (!request.out.empty())
        saved.emplace(request.out, fingerprint_of(root, inputs_of(request, grid, first_point)),
                      header);
    const bool is_version_1 =
        saved && (request.resume || request.collect) && saved->adopt_version_1();
    const std::filesystem::path plot_path = request.plot;
    if (!plot_path.empty()) {
        prepare_folder(plot_path.parent_path());
        refuse_to_overwrite(plot_path, file_starts_with(plot_path, SweepPlot::kStart),
                            request.inputs());
    }
    SweepPlot plot(grid.paths());
    std::uint64_t printed = 0;
    const auto print = [&](const std::string& row) {
        if (!(console.out << (printed == 0 ? header : "") << row << std::flush))
            throw InputError({}, "cannot write to standard output",
                             "is the disk full, or the pipe closed?");
        if (!plot_path.empty()) plot.add(grid.values_at(shard.index + printed * shard.of), row);
        ++printed;
    };
    if (request.collect) {
        saved->collect(grid.points(), print);
    } else {
        run_shard(is_version_1 ? with_rules_of_version_1(request, first_point, root) : request,
                  grid, shard, saved, print);
    }
    if (printed == 0) console.out << header;
    if (!plot_path.empty())
        write_whole_file(plot_path, [&](std::ostream& out) { plot.write_svg(out); });
    return ExitStatus::fine;
}

}  // namespace aiestall
