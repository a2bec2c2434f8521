#include <fmt/format.h>
#include "sim/api/project.h"
#include "sim/cli/options.h"
#include "sim/support/text_file.h"
#include "sim/support/wording.h"

namespace aiestall {
namespace {

class ImportCommand final : public Command {
public:
    void describe(Options& options) override {
        options.add_design(source_);
        options.add_force();
        options.add("--out", "FILE", "The file to write (default: standard output)", path_);
    }

    ExitStatus execute(Output& output) override {
        if (has_extension(path_, ".json"))
            throw InputError(
                {}, fmt::format("'import' writes YAML, and '{}' would be read as JSON", path_),
                "give it a name that ends in .yaml");
        if (output.json)
            output.show({{},
                         "'import' writes YAML, whatever the --format",
                         "leave that option out",
                         Severity::warning,
                         "unused_option"});
        const WrittenDesign written =
            open_project(source_, output).write_design(path_, output.console.out);
        if (!path_.empty() && !output.quiet)
            output.console.err << fmt::format("Wrote {}: {} and {}.\n", path_,
                                              counted(written.kernels, "kernel"),
                                              counted(written.nets, "net"));
        return ExitStatus::fine;
    }

private:
    DesignSource source_;
    std::string path_;
};

}  // namespace

std::unique_ptr<Command> import_command() { return std::make_unique<ImportCommand>(); }

}  // namespace aiestall
