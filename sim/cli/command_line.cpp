#include "sim/cli/command_line.h"

#include <spdlog/sinks/ostream_sink.h>
#include <spdlog/spdlog.h>

#include <CLI/CLI.hpp>

#include "sim/cli/manual.h"
#include "sim/cli/options.h"
#include "sim/support/expression.h"
#include "sim/support/wording.h"

namespace aiestall {
namespace {

constexpr const char* kExamples = R"(
Examples:
  aiestall list                                   the devices, functions and examples
  aiestall run vector_add                         a bundled example
  aiestall run fir.yaml --out results             also write report.html and the stall tables
  aiestall serve vector_add                       a live page: drag a buffer, and see the stalls go
  aiestall learn                                  a short course on stalls
  aiestall run fir.yaml --with apart.yaml --set iterations=100
  aiestall run vector_add --set 'place.add.b=[{bank: 2}, {bank: 3}]' --format json
  aiestall check Work --constraints mine.aiecst   guard a Vitis build
  aiestall run aie.mlir                           an IRON or mlir-aie design
  aiestall run build/aie.mlir.prj                 the same, with its kernels as they were compiled
  aiestall kernel mm.o matmul --arg p0=0x400      one compiled kernel alone
  aiestall place vector_add --out better          search for a better placement
  aiestall compare vector_add better/placement.yaml
  aiestall fifos hang_crossed_streams             the depths that end a hang
  aiestall ddr reads.trace --memory lpddr4-3900   one controller on an address trace

Exit status: 0 fine, 1 a check or constraint failed, 2 bad input or usage, 3 deadlock, 4 cycle limit.)";

/// Sends the log to a stream for as long as it lives.
class LogRedirect {
public:
    LogRedirect(std::ostream& err, bool verbose) : before_(spdlog::default_logger()) {
        auto logger = std::make_shared<spdlog::logger>(
            "aiestall", std::make_shared<spdlog::sinks::ostream_sink_st>(err));
        logger->set_pattern("aiestall: %v");
        logger->set_level(verbose ? spdlog::level::debug : spdlog::level::warn);
        spdlog::set_default_logger(std::move(logger));
    }
    LogRedirect(const LogRedirect&) = delete;
    LogRedirect& operator=(const LogRedirect&) = delete;
    ~LogRedirect() { spdlog::set_default_logger(before_); }

private:
    std::shared_ptr<spdlog::logger> before_;
};

struct CommandEntry {
    const char* name;
    const char* help;
    std::unique_ptr<Command> (*make)();
};

constexpr std::array kCommands{
    CommandEntry{"run", "Simulate a design, and say where it stalls and why", run_command},
    CommandEntry{"serve", "Show a design on a live page, where you drag its buffers and kernels",
                 serve_command},
    CommandEntry{"kernel", "Time one compiled kernel, and say which of its pointers conflict",
                 kernel_command},
    CommandEntry{"compare", "Simulate a design, then each overlay on it; one table",
                 compare_command},
    CommandEntry{"place", "Search for a better placement of the buffers", place_command},
    CommandEntry{"sweep", "Simulate every combination of values; a CSV row each", sweep_command},
    CommandEntry{"ddr", "Replay an address trace on one DDR controller", ddr_command},
    CommandEntry{"check", "Check a placement and its constraints, and predict its conflicts",
                 check_command},
    CommandEntry{"import", "Write a Vitis build as a design file that you can edit",
                 import_command},
    CommandEntry{"fifos", "Find the FIFO depths that end a deadlock, and those for full throughput",
                 fifos_command},
    CommandEntry{"learn", "A short course on stalls, with exercises", learn_command},
    CommandEntry{"list", "List the bundled devices, functions and examples", list_command}};

void refuse_extras(CLI::App& app) {
    const std::vector<std::string> extras = app.remaining(true);
    if (extras.empty()) return;
    const std::string word = extras.front().substr(0, extras.front().find('='));
    const std::vector<CLI::App*> chosen = app.get_subcommands();
    std::vector<std::string> known;
    if (word.starts_with('-')) {
        for (const CLI::Option* option : (chosen.empty() ? &app : chosen.front())->get_options()) {
            if (!option->get_lnames().empty()) known.push_back("--" + option->get_lnames().front());
        }
        throw InputError({}, fmt::format("unknown option '{}'", word),
                         suggest(word, known, "options"));
    }
    if (!chosen.empty()) {
        throw InputError({}, fmt::format("'{}' is one argument too many", extras.front()),
                         "an overlay goes after --with, and a value with spaces in quotes");
    }
    for (const CLI::App* command : app.get_subcommands({})) known.push_back(command->get_name());

    throw InputError({}, fmt::format("unknown command '{}'", word),
                     suggest(word, known, "commands"));
}

ExitStatus dispatch(std::vector<std::string> arguments, const Console& console) {
    CLI::App app("aiestall simulates AMD AI Engine designs, and shows where they stall and why.",
                 "aiestall");
    app.option_defaults()->take_last();
    app.set_version_flag("--version", "aiestall " AIESTALL_VERSION);
    app.footer(kExamples);
    app.allow_extras();
    app.require_subcommand(0, 1);
    Output output(console);
    std::string description;
    app.add_option("--describe", description, "For the build: man or bash")->group("");
    app.add_flag("-v,--verbose", output.verbose)->group("");
    app.add_flag("-q,--quiet", output.quiet)->group("");
    std::map<std::string, std::unique_ptr<Command>> commands;
    for (const CommandEntry& entry : kCommands) {
        Options options(*app.add_subcommand(entry.name, entry.help), output);
        (commands[entry.name] = entry.make())->describe(options);
    }

    std::ranges::reverse(arguments);
    try {
        app.parse(arguments);
    } catch (const CLI::Success& request_for_help) {
        app.exit(request_for_help, console.out, console.err);
        return ExitStatus::fine;
    } catch (const CLI::ParseError& fault) {
        throw InputError({}, fault.what(), "see aiestall --help");
    }
    refuse_extras(app);
    if (!description.empty()) {
        describe_program(console.out, app, description);
        return ExitStatus::fine;
    }
    const LogRedirect log(console.err, output.verbose);
    if (!app.get_subcommands().empty())
        return commands.at(app.get_subcommands().front()->get_name())->execute(output);
    console.err << app.help();
    return ExitStatus::bad_input;
}

}  // namespace

void Options::add(const char* name, const char* type, const char* help, const Reader& read) {
    app_.add_option_function<std::string>(name, read, help)->trigger_on_parse()->type_name(type);
}

void Options::add(const char* name, const char* type, const char* help, std::string& text) {
    app_.add_option(name, text, help)->type_name(type);
}

void Options::add(const char* name, const char* type, const char* help,
                  std::vector<std::string>& texts) {
    if (name[0] == '-')
        return add(name, type, help, [&texts](const std::string& text) { texts.push_back(text); });
    app_.add_option(name, texts, help)->take_all()->type_name(type);
}

void Options::add_count(const char* name, std::int64_t least, const char* help,
                        std::uint64_t& count) {
    add(name, "N", help, [&count, name, least](const std::string& text) {
        const std::optional<std::int64_t> value = parse_integer(text);
        if (!value || *value < least || *value > limits::kCount)
            throw InputError(
                {}, fmt::format("{} cannot be '{}'", name, text),
                fmt::format("give a whole number from {} to 1e15, such as 100000 or 1e9", least));
        count = *value;
    });
}

void Options::add_flag(const char* name, const char* help, bool& flag) {
    app_.add_flag(name, flag, help);
}

void Options::require(const char* name) { app_.get_option(name)->required(); }

void Options::allow_one_of(const std::vector<const char*>& names) {
    for (auto one = names.begin(); one != names.end(); ++one) {
        for (auto other = names.begin(); other != one; ++other)
            app_.get_option(*one)->excludes(*other);
    }
}

void Options::add_overlays(DesignSource& source) {
    add("--with", "FILE", "An overlay; repeatable, applied in order", source.overlays);
    add("--set", "PATH=VALUE", "One YAML value; repeatable, applied last", source.settings);
}

void Options::add_format() {
    add("--format", "text|json", "How to print the result",
        [&output = output_](const std::string& text) {
            output.json = fold(text) == "json";
            if (!output.json && fold(text) != "text")
                throw InputError({}, fmt::format("unknown format '{}'", text), "use text or json");
        });
    add_flag("-v,--verbose", "Show everything, and log each step", output_.verbose);
    add_flag("-q,--quiet", "No progress and no warnings", output_.quiet);
}

void Options::add_design(DesignSource& source) {
    add("DESIGN", "",
        "A YAML or .mlir file, a bundled example, or the folder of an IRON or a Vitis build",
        source.design);
    require("DESIGN");
    add_overlays(source);
    add("--constraints", "FILE", "A .aiecst to hold against the placement; repeatable",
        source.constraint_files);
    add("--code", "FILE", "An ELF, an object or a listing with the design's kernels; repeatable",
        source.code_files);
    add_count("--case", 1, "Which of an .mlir file's cases, from 1", source.file_case);
    add_format();
}

void Options::add_port(std::uint16_t& port) {
    add("--port", "N", "The port on 127.0.0.1, as for ssh -L (default: a free one)",
        [&port](const std::string& text) {
            const std::int64_t value = parse_integer(text).value_or(-1);
            if (value < 0 || value > UINT16_MAX)
                throw InputError({}, fmt::format("--port cannot be '{}'", text),
                                 "give a number up to 65535, such as 8080");
            port = static_cast<std::uint16_t>(value);
        });
}

void Options::add_force() {
    add_flag("--force", "Replace files that you have written or changed", output_.force);
}

void Options::add_simulation(DesignSource& source, RunOptions& run) {
    add_design(source);
    add_count("--max-cycles", 1, "Stop the run (default 1e10)", run.max_cycles);
    add_count("--trial-runs", 0, "The runs to spend on the steady state and on gains (default 3)",
              run.trial_runs);
    add_count("--jobs", 1, "The most processors to use (default: all)", run.jobs);
    app_.add_flag_callback(
        "--no-skip", [&run] { run.skips = false; },
        "Work out every bundle and bank access; the results are the same");
}

int run_command_line(std::vector<std::string> arguments, const Console& console) {
    std::ostream& err = console.err;
    try {
        const ExitStatus status = dispatch(std::move(arguments), console);
        if (!console.out.flush())
            throw InputError({}, "cannot write to standard output",
                             "is the disk full, or the pipe closed?");
        return static_cast<int>(status);
    } catch (const InputError& fault) {
        err << fault.what();
        return static_cast<int>(ExitStatus::bad_input);
    } catch (const std::bad_alloc&) {
        err << render(
            {{}, "there is not enough memory", "lower --max-records, or the design's size"});
        return static_cast<int>(ExitStatus::bad_input);
    } catch (const std::exception& fault) {
        err << "aiestall: internal error: " << fault.what()
            << "\n  hint: please report it, with the design\n";
        return static_cast<int>(ExitStatus::internal_error);
    }
}

}  // namespace aiestall
