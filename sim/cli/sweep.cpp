#include <fmt/format.h>
#include "sim/api/project.h"
#include "sim/cli/options.h"
#include "sim/support/text_file.h"
#include "sim/support/wording.h"

namespace aiestall {
namespace {

class SweepCommand final : public Command {
public:
    void describe(Options& options) override {
        options.add_simulation(source_, sweep_.run);
        options.add("--vary", "PATH=V1,V2,...",
                    "YAML values, or ranges such as 1..64 and 0..4096:32; repeatable", sweep_.vary);
        options.add_force();
        options.add("--out", "DIR", "Also save the rows there, as they come", sweep_.folder);
        options.add_flag("--resume", "Go on from the rows under --out", sweep_.resume);
        options.add("--shard", "K/N", "Only every N-th point, from point K", sweep_.shard);
        options.add("--plot", "FILE.svg", "Draw the period against the last path", sweep_.plot);
        options.add_flag("--slurm", "Submit the shards as a Slurm job array", uses_slurm_);
        options.add_count("--shards", 2, "How many, for --slurm (default 8)", shards_);
        options.add_flag("--collect", "Merge the shards under --out", sweep_.collect);
    }

    ExitStatus execute(Output& output) override {
        if (output.json) throw InputError({}, "'sweep' prints CSV only", "leave out --format");
        warn_of_idle_options(output);
        const api::Project project = open_project(source_, output);
        if (uses_slurm_) {
            output.console.out << fmt::format(
                "Submitted job {} with {}. When it has ended, run this with --collect for "
                "--slurm.\n",
                project.submit_sweep(sweep_, shards()), counted(shards(), "shard"));
        } else {
            // On a terminal the rows themselves show how far it is.
            if (output.console.keyboard == nullptr)
                sweep_.on_progress = [&](std::uint64_t done, std::uint64_t points) {
                    output.show_progress(
                        fmt::format("Sweeping: {} of {}", grouped(done), counted(points, "point")),
                        static_cast<double>(done) / static_cast<double>(points));
                };
            project.sweep(sweep_, output.console.out);
        }
        return ExitStatus::fine;
    }

private:
    [[nodiscard]] std::uint64_t shards() const { return shards_ > 0 ? shards_ : 8; }

    void warn_of_idle_options(Output& output) const {
        const auto warn = [&](std::string problem, std::string hint) {
            output.show(
                {{}, std::move(problem), std::move(hint), Severity::warning, "unused_option"});
        };
        if (shards_ > 0 && !uses_slurm_ && !sweep_.collect)
            warn("--shards has no effect without --slurm",
                 "to run one shard here, give --shard K/N");
        if (!sweep_.plot.empty() && !has_extension(sweep_.plot, ".svg"))
            warn(fmt::format("'{}' will be an SVG file", sweep_.plot),
                 "give it a name that ends in .svg");
        for (const std::string& axis : sweep_.vary) {
            const std::string path = axis.substr(0, axis.find('='));
            if (std::ranges::any_of(source_.settings, [&](const std::string& setting) {
                    return setting.starts_with(path + '=');
                }))
                warn(fmt::format("--set {} has no effect, since --vary gives that path", path),
                     "add its value to those of --vary");
        }
    }

    DesignSource source_;
    SweepOptions sweep_;
    bool uses_slurm_ = false;
    std::uint64_t shards_ = 0;
};

}  // namespace

std::unique_ptr<Command> sweep_command() { return std::make_unique<SweepCommand>(); }

}  // namespace aiestall
