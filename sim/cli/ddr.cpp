#include "sim/cli/options.h"
#include "sim/explore/trace_replay.h"
#include "sim/report/commands/ddr_report.h"

namespace aiestall {
namespace {

class DdrCommand final : public Command {
public:
    void describe(Options& options) override {
        options.add("TRACE", "", "Lines such as '0x1F40 R', or DRAMsim3's; - is standard input",
                    trace_);
        options.require("TRACE");
        options.add("--memory", "NAME", "A bundled memory, or a memory file (default ddr4-3200)",
                    memory_);
        options.add("--set", "KEY=VALUE", "One key of the memory, as in address_map=plain",
                    settings_);
        options.add_format();
    }

    ExitStatus execute(Output& output) override {
        output.print(replay_trace(trace_, memory_, settings_));
        return ExitStatus::fine;
    }

private:
    std::string trace_;
    std::string memory_ = "ddr4-3200";
    std::vector<std::string> settings_;
};

}  // namespace

std::unique_ptr<Command> ddr_command() { return std::make_unique<DdrCommand>(); }

}  // namespace aiestall
