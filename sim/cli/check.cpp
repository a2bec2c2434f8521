#include "sim/api/project.h"
#include "sim/cli/options.h"

namespace aiestall {
namespace {

class CheckCommand final : public Command {
public:
    void describe(Options& options) override {
        options.add_design(source_);
        options.add_force();
        options.add("--out", "DIR", "Write report.html there, with the bank map", folder_);
        options.add_flag("--strict", "Fail on warnings too", check_.strict);
        options.add_flag("--programs", "Also print each function's bundles", check_.lists_programs);
    }

    ExitStatus execute(Output& output) override {
        const CheckResult result = open_project(source_, output).check(check_, folder_);
        output.print(result);
        return result.ok ? ExitStatus::fine : ExitStatus::check_failed;
    }

private:
    DesignSource source_;
    CheckOptions check_;
    std::string folder_;
};

}  // namespace

std::unique_ptr<Command> check_command() { return std::make_unique<CheckCommand>(); }

}  // namespace aiestall
