#include "sim/explore/sweep/sweep.h"

#include <thread>

#include "sim/explore/evaluate.h"
#include "sim/explore/sweep/saved_sweep.h"
#include "sim/explore/sweep/sweep_grid.h"
#include "sim/explore/sweep/worker_pool.h"
#include "sim/explore/trials/assessment.h"
#include "sim/report/output/draft_file.h"
#include "sim/report/tables/sweep_plot.h"
#include "sim/report/tables/sweep_table.h"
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

constexpr std::array<EarlierDefault, 7> kEarlierDefaults{{
    {2, "", "hardware.conflict_holds_next_bundle", "false"},
    {2, "npu2", "hardware.arbitration", "round_robin"},
    {3, "npu1", "hardware.arbitration", "round_robin"},
    {3, "vck190", "hardware.ddr.DDR0.address_map", "group_optimised"},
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

    void run(const FrontEnd& design, const std::vector<std::string>& inputs, std::ostream& csv) {
        const std::string header = sweep_header(grid_.paths());
        if (!options_.folder.empty()) open_saved(design, header);
        const std::filesystem::path plot_path = options_.plot;
        if (!plot_path.empty()) {
            prepare_folder(plot_path.parent_path());
            refuse_to_overwrite(plot_path, file_starts_with(plot_path, SweepPlot::kStart), inputs);
        }
        SweepPlot plot(grid_.paths());
        std::uint64_t printed = 0;
        const auto print = [&](const std::string& row) {
            if (!(csv << (printed == 0 ? header : "") << row << std::flush))
                throw InputError({}, "cannot write to standard output",
                                 "is the disk full, or the pipe closed?");
            if (!plot_path.empty())
                plot.add(grid_.values_at(shard_.index + printed * shard_.of),
                         period_in(row, grid_.paths().size()));
            ++printed;
        };
        options_.collect ? saved_->collect(grid_.points(), print) : run_shard(print);
        if (printed == 0) csv << header;
        if (!plot_path.empty())
            write_whole_file(plot_path, [&](std::ostream& out) { plot.write_svg(out); });
    }

private:
    /// The rest of a saved sweep's rows are made by the rules of the version that began it.
    void open_saved(const FrontEnd& design, const std::string& header) {
        const std::optional<Build> first = build_first_point(source_, options_);
        saved_.emplace(options_.folder,
                       fingerprint_of(design.tree(), beside_the_tree(design, first)), header);
        if (options_.resume || options_.collect) version_ = saved_->adopt_earlier_version();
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

    [[nodiscard]] std::string run_point(std::uint64_t point) const {
        Variant variant = try_variant("", [&] {
            Run run = evaluate(build_at(source_, grid_, point), options_.run);
            if (version_ >= 3) find_pace(run, options_.run);
            return run;
        });
        // Before version 3, a design with fixed work or with no kernel was one iteration.
        if (version_ < 3 && variant.run &&
            (variant.run->result.has_fixed_work || variant.run->result.kernels.empty()))
            variant.run->result.iteration_cycles = static_cast<double>(variant.run->result.cycles);
        return sweep_row(grid_.values_at(point), variant);
    }

    void run_shard(const SavedSweep::Lines& print) {
        constexpr std::uint64_t kMostJobs = 512;
        const std::uint64_t rows = shard_.rows_in(grid_.points());
        const std::uint64_t done =
            std::min(rows, saved_ ? saved_->open(shard_, options_.resume, print) : 0);
        const auto point_of = [&](std::uint64_t task) {
            return shard_.index + (done + task) * shard_.of;
        };
        const std::uint64_t jobs =
            options_.jobs > 0 ? options_.jobs : std::thread::hardware_concurrency();
        run_in_workers(
            rows - done, std::clamp<std::uint64_t>(jobs, 1, kMostJobs),
            [&](std::uint64_t task) { return run_point(point_of(task)); },
            [&](std::uint64_t task, std::optional<std::string> row) {
                if (!row) row = sweep_row(grid_.values_at(point_of(task)), {.fault = kDeadWorker});
                if (saved_) saved_->append(*row);
                print(*row);
            });
    }

    DesignSource source_;
    const SweepOptions& options_;
    SweepGrid grid_;
    Shard shard_;
    std::optional<SavedSweep> saved_;
    unsigned version_ = SavedSweep::kVersion;
};

}  // namespace

std::optional<Build> build_first_point(const DesignSource& source, const SweepOptions& options) {
    const SweepGrid grid(options.vary);
    std::optional<Build> built;
    Diagnostics().attempt([&] { built = build_at(source, grid, 0); });
    return built;
}

void run_sweep(const DesignSource& source, const FrontEnd& design, const SweepOptions& options,
               const std::vector<std::string>& inputs, std::ostream& csv) {
    Sweep(source, options).run(design, inputs, csv);
}

}  // namespace aiestall
