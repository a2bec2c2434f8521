#include "sim/cli/options.h"
#include "sim/explore/lone_kernel.h"
#include "sim/report/commands/kernel_report.h"

namespace aiestall {
namespace {

class KernelCommand final : public Command {
public:
    void describe(Options& options) override {
        options.add("FILE", "", "An ELF, an object, a disassembly or assembly", source_.design);
        options.require("FILE");
        options.add("SYMBOL", "", "The function; without one, the list", function_);
        options.add("--arg", "PLACE=VALUE",
                    "Such as p0=0x400, r0=1024, sp-4=3, p2[0]=16 or stack=0; repeatable",
                    arguments_);
        options.add_overlays(source_);
        options.add_format();
    }

    ExitStatus execute(Output& output) override {
        if (function_.empty() && !arguments_.empty())
            throw InputError({}, "--arg has no function to go to",
                             "name one after the file; without --arg, the functions are listed");
        LoneKernel kernel(source_);
        const std::optional<KernelStudy> study =
            function_.empty() ? std::nullopt : std::optional(kernel.study(function_, arguments_));
        for (const Diagnostic& warning : kernel.warnings()) output.show(warning);
        study ? output.print(*study) : output.print(FunctionList{kernel.code(), output.verbose});
        return ExitStatus::fine;
    }

private:
    DesignSource source_;
    std::string function_;
    std::vector<std::string> arguments_;
};

}  // namespace

std::unique_ptr<Command> kernel_command() { return std::make_unique<KernelCommand>(); }

}  // namespace aiestall
