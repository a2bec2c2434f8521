#pragma once

#include <functional>

#include "sim/api/project.h"
#include "sim/cli/output.h"
#include "sim/engine/simulate.h"
#include "sim/input/front_end.h"

namespace CLI {
class App;
}

namespace aiestall {

class LiveSite;

enum class ExitStatus : std::uint8_t {
    fine,
    check_failed,
    bad_input,
    deadlock,
    cycle_limit,
    internal_error = 70
};

[[nodiscard]] inline ExitStatus exit_status_for(Status status) {
    return status == Status::finished   ? ExitStatus::fine
           : status == Status::deadlock ? ExitStatus::deadlock
                                        : ExitStatus::cycle_limit;
}

/// Where a command says what it takes. It keeps CLI11, which is slow to compile, in one file.
class Options {
public:
    using Reader = std::function<void(const std::string&)>;

    Options(CLI::App& app, Output& output) : app_(app), output_(output) {}

    /// A name with no dashes is an argument. `read` is called each time that an option is given.
    void add(const char* name, const char* type, const char* help, const Reader& read);
    void add(const char* name, const char* type, const char* help, std::string& text);
    void add(const char* name, const char* type, const char* help, std::vector<std::string>& texts);
    void add_count(const char* name, std::int64_t least, const char* help, std::uint64_t& count);
    void add_flag(const char* name, const char* help, bool& flag);
    void require(const char* name);
    void allow_one_of(const std::vector<const char*>& names);

    void add_overlays(DesignSource& source);
    void add_format();
    /// The design, and those two.
    void add_design(DesignSource& source);
    /// That, and how to simulate it.
    void add_simulation(DesignSource& source, RunOptions& run);
    void add_port(std::uint16_t& port);
    /// For a command that writes files.
    void add_force();

private:
    CLI::App& app_;
    Output& output_;
};

/// A command parses its options, calls the library and picks a status. It throws an InputError for
/// bad input.
class Command {
public:
    virtual ~Command() = default;
    virtual void describe(Options& options) = 0;
    [[nodiscard]] virtual ExitStatus execute(Output& output) = 0;
};

/// One that shows its warnings, unless -q is given, and obeys --force.
[[nodiscard]] inline api::Project open_project(const DesignSource& source, Output& output) {
    api::Project::WarningHandler show;
    if (!output.quiet) show = [&output](const Diagnostic& warning) { output.show(warning); };
    api::Project project(source, show);
    project.set_force(output.force);
    return project;
}

/// Prints its URL, and serves it until Ctrl-C.
void serve_site(LiveSite& site, std::uint16_t port, Output& output);

// A file each.
[[nodiscard]] std::unique_ptr<Command> serve_command();
[[nodiscard]] std::unique_ptr<Command> run_command();
[[nodiscard]] std::unique_ptr<Command> kernel_command();
[[nodiscard]] std::unique_ptr<Command> compare_command();
[[nodiscard]] std::unique_ptr<Command> place_command();
[[nodiscard]] std::unique_ptr<Command> sweep_command();
[[nodiscard]] std::unique_ptr<Command> ddr_command();
[[nodiscard]] std::unique_ptr<Command> check_command();
[[nodiscard]] std::unique_ptr<Command> import_command();
[[nodiscard]] std::unique_ptr<Command> fifos_command();
[[nodiscard]] std::unique_ptr<Command> learn_command();
[[nodiscard]] std::unique_ptr<Command> list_command();

}  // namespace aiestall
