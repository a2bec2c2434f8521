#include "sim/api/project.h"
#include "sim/cli/options.h"

namespace aiestall {
namespace {

class FifosCommand final : public Command {
public:
    void describe(Options& options) override { options.add_simulation(source_, run_); }

    ExitStatus execute(Output& output) override {
        output.follow(run_);
        const FifoResult result = open_project(source_, output).fifos(run_);
        output.print(result);
        return exit_status_for(result.status);
    }

private:
    DesignSource source_;
    RunOptions run_;
};

}  // namespace

std::unique_ptr<Command> fifos_command() { return std::make_unique<FifosCommand>(); }

}  // namespace aiestall
