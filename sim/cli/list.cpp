#include "sim/cli/options.h"
#include "sim/report/commands/catalogue_report.h"

namespace aiestall {
namespace {

class ListCommand final : public Command {
public:
    void describe(Options& options) override {
        options.add("KIND", "", "Only the devices, memories, functions, examples or mlir", kind_);
        options.add_format();
    }

    ExitStatus execute(Output& output) override {
        output.print(read_catalogue(kind_));
        return ExitStatus::fine;
    }

private:
    std::string kind_;
};

}  // namespace

std::unique_ptr<Command> list_command() { return std::make_unique<ListCommand>(); }

}  // namespace aiestall
