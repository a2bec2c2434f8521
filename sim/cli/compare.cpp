#include "sim/api/project.h"
#include "sim/cli/options.h"

namespace aiestall {
namespace {

class CompareCommand final : public Command {
public:
    void describe(Options& options) override {
        options.add_simulation(source_, run_);
        options.add("OVERLAY", "", "YAML or .aiecst files, each a variant", overlays_);
        options.require("OVERLAY");
        options.add_force();
        options.add("--out", "DIR", "Write report.html there, with the runs side by side", folder_);
    }

    ExitStatus execute(Output& output) override {
        output.follow(run_);
        // Only the JSON and the page show each variant's advice.
        const bool has_advice = output.json || !folder_.empty();
        output.print(open_project(source_, output).compare(overlays_, run_, folder_, has_advice));
        return ExitStatus::fine;
    }

private:
    DesignSource source_;
    RunOptions run_;
    std::vector<std::string> overlays_;
    std::string folder_;
};

}  // namespace

std::unique_ptr<Command> compare_command() { return std::make_unique<CompareCommand>(); }

}  // namespace aiestall
