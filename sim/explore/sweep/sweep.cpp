#include "sim/explore/sweep/sweep.h"

#include <sstream>

#include "models/base/random.h"
#include "sim/explore/evaluate.h"
#include "sim/explore/lookahead.h"
#include "sim/explore/sweep/saved_sweep.h"
#include "sim/explore/sweep/sweep_grid.h"
#include "sim/explore/sweep/worker_pool.h"
#include "sim/explore/trials/assessment.h"
#include "sim/report/tables/sweep_plot.h"
#include "sim/report/tables/sweep_table.h"
#include "sim/support/bundled.h"
#include "sim/support/text_file.h"

namespace aiestall {
namespace {

Build build_at(const DesignSource& source, const SweepGrid& grid, std::uint64_t point) {
    std::vector<std::string> settings = grid.values_at(point);
    for (std::size_t axis = 0; axis < settings.size(); ++axis)
        settings[axis].insert(0, grid.paths()[axis] + '=');
    return FrontEnd::open(source.with(settings))->build_to_run();
}

/// A figure of a bundled device as it was in the sweeps before some version.
struct EarlierDefault {
    unsigned until_version;
    const char* device;  ///< Empty for all.
    const char* path;
    const char* value;
};

constexpr std::array<EarlierDefault, 11> kEarlierDefaults{{
    {2, "", "hardware.conflict_holds_next_bundle", "false"},
    {2, "npu2", "hardware.arbitration", "round_robin"},
    {3, "npu1", "hardware.arbitration", "round_robin"},
    {3, "vck190", "hardware.ddr.DDR0.address_map", "group_optimised"},
    {3, "vek385", "hardware.switch_fifo_words", "16"},
    {3, "npu2", "hardware.switch_fifo_words", "16"},
    {3, "npu2", "hardware.packets_wait_for_descriptor", "false"},
    {3, "", "hardware.ddr_range_alignment", "0"},
    {3, "", "hardware.ddr_scattered_pages", "false"},
    {3, "", "hardware.host_write_cycles", "0"},
    {3, "", "hardware.host_task_cycles", "0"},
}};

bool has_path(const Node& tree, std::string_view path) {
    const std::size_t dot = path.find('.');
    const Node* member = tree.find(path.substr(0, dot));
    return member != nullptr &&
           (dot == std::string_view::npos || has_path(*member, path.substr(dot + 1)));
}

class Sweep {
public:
    Sweep(DesignSource source, const SweepOptions& options)
        : source_(std::move(source)),
          options_(options),
          grid_(options.vary),
          shard_(options.shard.empty() ? Shard{} : Shard::parse(options.shard)) {}

    void run(const FrontEnd& design, const WritePolicy& policy, std::ostream& csv) {
        const std::filesystem::path plot_path = options_.plot;
        std::optional<OutputFolder> plot_folder;
        if (!plot_path.empty())
            plot_folder.emplace(plot_path.parent_path(), "sweep", policy, plot_path.filename())
                .reserve({plot_path.filename()});
        if (!options_.folder.empty()) open_saved(design, policy);
        SweepPlot plot(grid_.paths());
        const std::string header = sweep_header(grid_.paths());
        std::uint64_t printed = 0;
        std::uint64_t errors = 0;
        std::string first_error;
        run_points([&](const std::string& row) {
            if (!(csv << (printed == 0 ? header : "") << row << std::flush))
                throw InputError({}, "cannot write to standard output",
                                 "is the disk full, or the pipe closed?");
            if (plot_folder)
                plot.add(grid_.values_at(shard_.index + printed * shard_.of),
                         period_in(row, grid_.paths().size()));
            ++printed;
            if (is_error_row(row, grid_.paths().size()) && errors++ == 0)
                first_error = cells_in(row).back();
        });
        if (printed == 0) csv << header;
        if (saved_) saved_->finish();
        if (lost_ > 0)
            throw InputError(
                {},
                fmt::format("{} not done, since a worker died",
                            counted(lost_, "point") + (lost_ == 1 ? " is" : " are")),
                "was it out of memory? With fewer --jobs, --resume does the rest of a saved sweep");
        if (printed > 0 && errors == printed)
            throw InputError({}, "every point is an error; the first says: " + first_error,
                             "check the paths and the values of --vary");
        if (!plot_folder) return;
        plot_folder->write(plot_path.filename(), [&](std::ostream& out) { plot.write_svg(out); });
        plot_folder->publish();
    }

private:
    /// The rest of a saved sweep's rows are made by the rules of the version that began it.
    void open_saved(const FrontEnd& design, const WritePolicy& policy) {
        const std::optional<Build> first = build_first_point(source_, options_);
        saved_.emplace(options_.folder, shard_, grid_,
                       fingerprint_of(design.tree(), beside_the_tree(design, first)), policy);
        if (options_.collect || options_.resume) {
            done_ = options_.collect ? saved_->collect() : saved_->resume();
        } else {
            saved_->reserve();
        }
        version_ = saved_->version();
        in_fingerprint_ = {design.path()};
        in_fingerprint_.insert(source_.overlays.begin(), source_.overlays.end());
        if (!first) return;
        for (const EarlierDefault& earlier : kEarlierDefaults) {
            const bool is_of_device =
                *earlier.device == 0 || first->image.device.name == earlier.device;
            if (version_ < earlier.until_version && is_of_device &&
                !has_path(design.tree(), earlier.path))
                source_.settings.push_back(fmt::format("{}={}", earlier.path, earlier.value));
        }
    }

    /// All else that decides the rows.
    [[nodiscard]] std::vector<std::string> beside_the_tree(
        const FrontEnd& design, const std::optional<Build>& first) const {
        std::vector<std::string> texts = options_.vary;
        texts.push_back(std::to_string(options_.run.max_cycles));
        if (options_.run.trial_runs != RunOptions().trial_runs)
            texts.push_back(std::to_string(options_.run.trial_runs));
        std::ranges::move(design.texts_beside_tree(), std::back_inserter(texts));
        if (first) {
            for (const Function& function : first->image.functions) {
                for (const DisassembledBundle& bundle : function.disassembly)
                    texts.push_back(bundle.text);
            }
        }
        for (const std::string& value : grid_.listed_values()) {
            if (std::error_code ignored; std::filesystem::is_regular_file(value, ignored))
                texts.push_back(read_text_file(value));
        }
        return texts;
    }

    /// Its row, and then a line for each file of the user's that only its checksum can vouch for.
    [[nodiscard]] std::string run_point(std::uint64_t point, const RunOptions& options) const {
        std::set<std::string> files;
        const ReadLog log(files);
        Variant variant = try_variant("", [&] {
            Run run = evaluate(build_at(source_, grid_, point), options);
            if (version_ >= 3) find_pace(run, options);
            return run;
        });
        // Before version 3, a design with fixed work or with no kernel was one iteration.
        if (version_ < 3 && variant.run &&
            (variant.run->result.has_fixed_work || variant.run->result.kernels.empty()))
            variant.run->result.iteration_cycles = static_cast<double>(variant.run->result.cycles);
        std::string answer = sweep_row(grid_.values_at(point), variant);
        for (const std::string& file : files) {
            if (saved_ && !in_fingerprint_.contains(file) && !is_bundled(file))
                answer += file + '\n';
        }
        return answer;
    }

    void run_points(const std::function<void(const std::string&)>& print) {
        constexpr std::uint64_t kMostJobs = 512;
        // Those up to the last that is done are listed, and the rest follow.
        std::vector<std::uint64_t> gaps;
        std::uint64_t rest = shard_.index;
        for (; !done_.empty() && rest <= done_.rbegin()->first; rest += shard_.of) {
            if (!done_.contains(rest)) gaps.push_back(rest);
        }
        const auto point_of = [&](std::uint64_t task) {
            return task < gaps.size() ? gaps[task] : rest + (task - gaps.size()) * shard_.of;
        };
        const std::uint64_t tasks = shard_.rows_in(grid_.points()) - done_.size();
        auto next_done = done_.begin();
        const auto print_done_before = [&](std::uint64_t point) {
            for (; next_done != done_.end() && next_done->first < point; ++next_done)
                print(next_done->second);
        };
        print_done_before(point_of(0));
        const auto deliver = [&](std::uint64_t task, const std::optional<std::string>& answer) {
            lost_ += answer ? 0 : 1;
            print(answer ? save(point_of(task), *answer)
                         : sweep_row(grid_.values_at(point_of(task)), {.fault = kDeadWorker}));
            print_done_before(point_of(task + 1));
            if (options_.on_progress) options_.on_progress(task + 1, tasks);
        };
        if (options_.forks) {
            const RunOptions alone{.max_cycles = options_.run.max_cycles,
                                   .skips = options_.run.skips,
                                   .trial_runs = options_.run.trial_runs,
                                   .jobs = 1};
            return run_in_workers(
                tasks, std::min<std::uint64_t>(processors_for(options_.run.jobs), kMostJobs),
                [&](std::uint64_t task) { return run_point(point_of(task), alone); }, deliver);
        }
        for (std::uint64_t first = 0; first < tasks; first += kMostJobs) {
            const std::uint64_t count = std::min(tasks - first, kMostJobs);
            Lookahead<std::string> ahead(count, options_.run,
                                         [&](std::size_t index, const RunOptions& run) {
                                             return run_point(point_of(first + index), run);
                                         });
            for (std::uint64_t index = 0; index < count; ++index)
                deliver(first + index, ahead.take(index));
        }
    }

    /// Returns the row in a worker's answer.
    std::string save(std::uint64_t point, const std::string& answer) {
        std::istringstream lines(answer);
        std::string row;
        std::getline(lines, row);
        row += '\n';
        std::set<std::string> files;
        for (std::string file; std::getline(lines, file);) {
            if (saved_files_.insert(file).second) files.insert(file);
        }
        if (saved_) saved_->add(point, row, files);
        return row;
    }

    DesignSource source_;
    const SweepOptions& options_;
    SweepGrid grid_;
    Shard shard_;
    std::optional<SavedSweep> saved_;
    SavedSweep::Rows done_;
    std::set<std::string> in_fingerprint_;
    std::set<std::string> saved_files_;
    std::uint64_t lost_ = 0;
    unsigned version_ = SavedSweep::kVersion;
};

}  // namespace

std::optional<Build> build_first_point(const DesignSource& source, const SweepOptions& options) {
    const SweepGrid grid(options.vary);
    std::optional<Build> built;
    Diagnostics().attempt([&] { built = build_at(source, grid, 0); });
    return built;
}

void refuse_unless_any_point_builds(const DesignSource& source, const SweepOptions& options) {
    constexpr std::uint64_t kMostTried = 256;
    const SweepGrid grid(options.vary);
    std::uint64_t random = 0;
    for (std::uint64_t tried = 0; tried < std::min(grid.points(), kMostTried); ++tried) {
        const std::uint64_t point =
            grid.points() <= kMostTried ? tried : next_random(random) % grid.points();
        if (Diagnostics().attempt(
                [&] { build_at(source, grid, point).diagnostics.throw_if_errors(); }))
            return;
    }
    build_at(source, grid, 0).diagnostics.throw_if_errors();
}

void run_sweep(const DesignSource& source, const FrontEnd& design, const SweepOptions& options,
               const WritePolicy& policy, std::ostream& csv) {
    Sweep(source, options).run(design, policy, csv);
}

}  // namespace aiestall
