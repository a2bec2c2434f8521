#include "sim/cli/command_line.h"

#include <spdlog/sinks/ostream_sink.h>
#include <spdlog/spdlog.h>

#include <CLI/CLI.hpp>
#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>

#include "sim/cli/command.h"
#include "sim/cli/manual.h"
#include "sim/support/expression.h"
#include "sim/support/wording.h"

namespace aiestall {
namespace {

constexpr const char* kExamples = R"(
Examples:
  aiestall list                                   the devices, functions and examples
  aiestall run vector_add                         a bundled example
  aiestall run fir.yaml --out results             also write report.html and the stall tables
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

constexpr std::int64_t kLargestCount = 1'000'000'000'000'000;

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

void add_count(CLI::App& command, const std::string& name, std::uint64_t& count, std::int64_t least,
               const std::string& help) {
    const auto read = [&count, name, least](const std::string& text) {
        const std::optional<std::int64_t> value = parse_integer(text);
        if (!value || *value < least || *value > kLargestCount) {
            throw InputError(
                {}, fmt::format("{} cannot be '{}'", name, text),
                fmt::format("give a whole number from {} to 1e15, such as 100000 or 1e9", least));
        }
        count = *value;
    };
    command.add_option_function<std::string>(name, read, help)->type_name("N");
}

void add_repeatable(CLI::App& command, const char* name, std::vector<std::string>& values,
                    const char* type, const char* help) {
    command
        .add_option_function<std::string>(
            name, [&values](const std::string& value) { values.push_back(value); }, help)
        ->trigger_on_parse()
        ->type_name(type);
}

void add_output_options(CLI::App& command, Request& request) {
    const auto read_format = [&request](const std::string& text) {
        request.json = fold(text) == "json";
        if (!request.json && fold(text) != "text")
            throw InputError({}, fmt::format("unknown format '{}'", text), "use text or json");
    };
    command.add_option_function<std::string>("--format", read_format, "How to print the result")
        ->type_name("text|json");
    command.add_flag("-v,--verbose", request.verbose, "Show everything, and log each step");
    command.add_flag("-q,--quiet", request.quiet, "No progress and no warnings");
}

void add_overlay_options(CLI::App& command, DesignSource& source) {
    add_repeatable(command, "--with", source.overlays, "FILE",
                   "An overlay; repeatable, applied in order");
    add_repeatable(command, "--set", source.settings, "PATH=VALUE",
                   "One YAML value; repeatable, applied last");
}

void add_design_options(CLI::App& command, Request& request) {
    DesignSource& source = request.source;
    command
        .add_option(
            "DESIGN", source.design,
            "A YAML or .mlir file, a bundled example, or the folder of an IRON or a Vitis build")
        ->required()
        ->type_name("");
    add_overlay_options(command, source);
    add_repeatable(command, "--constraints", source.constraint_files, "FILE",
                   "A .aiecst to hold against the placement; repeatable");
    add_repeatable(command, "--code", source.code_files, "FILE",
                   "An ELF, an object or a listing with the design's kernels; repeatable");
    add_count(command, "--case", source.mlir_case, 1, "Which of an .mlir file's cases, from 1");
    add_output_options(command, request);
}

void add_simulation_options(CLI::App& command, Request& request) {
    add_design_options(command, request);
    add_count(command, "--max-cycles", request.run.max_cycles, 1, "Stop the run (default 1e10)");
    if (command.get_name() != "run")
        add_count(command, "--jobs", request.jobs, 1,
                  "The most processes; only 'sweep' uses more than one (default: all processors)");
    command.add_flag_callback(
        "--no-skip", [&request] { request.run.skips = false; },
        "Simulate every cycle; the results are the same");
}

void read_trace_formats(const std::string& list, Request& request) {
    std::vector<std::string> known;
    known.reserve(kTraceFormats.size());
    for (const TraceFormat& format : kTraceFormats) known.emplace_back(format.name);
    std::vector<std::string> names;
    boost::split(names, list, boost::is_any_of(",; "), boost::token_compress_on);
    for (const std::string& name : names) {
        const auto* format = std::ranges::find(
            kTraceFormats, fold(name), [](const TraceFormat& one) { return fold(one.name); });
        if (format == kTraceFormats.end())
            throw InputError({}, fmt::format("unknown trace format '{}'", name),
                             suggest(name, known, "formats"));
        if (std::ranges::count(request.traces, format) == 0) request.traces.push_back(format);
    }
}

CycleRange read_window(const std::string& text) {
    const std::size_t colon = text.find(':');
    const auto bound = [](std::string_view part, std::int64_t if_open) {
        return trim(part).empty() ? if_open : parse_integer(trim(part)).value_or(-1);
    };
    const std::int64_t from = bound(std::string_view(text).substr(0, colon), 0);
    const std::int64_t to = colon == std::string::npos
                                ? -1
                                : bound(std::string_view(text).substr(colon + 1), INT64_MAX);
    if (from < 0 || to <= from || from > kLargestCount)
        throw InputError({}, fmt::format("--window cannot be '{}'", text),
                         "write FROM:TO in cycles, as in 1000:1200; TO is the first one left out");
    return {static_cast<Cycle>(from), static_cast<Cycle>(to)};
}

void add_trace_options(CLI::App& run, Request& request) {
    run.add_option_function<std::string>(
           "--trace", [&request](const std::string& list) { read_trace_formats(list, request); },
           "Traces to write under --out: vcd, perfetto, perfetto-cycles, events, iron")
        ->trigger_on_parse()
        ->type_name("FORMAT,...");
    run.add_option_function<std::string>(
           "--window", [&request](const std::string& text) { request.window = read_window(text); },
           "The cycles for the traces, the timeline and the page's detail")
        ->type_name("FROM:TO");
    run.add_flag("--timeline", request.timeline, "Also print a few dozen cycles, a character each");
}

void describe_learn(CLI::App& app, Request& request) {
    CLI::App& learn = *app.add_subcommand("learn", "A short course on stalls, with exercises");
    learn.add_option("LESSON", request.lesson, "Its number or its name; without one, the list")
        ->type_name("");
    learn.add_option("--predict", request.prediction, "Your answer to its question")
        ->type_name("N");
    CLI::Option* exercise =
        learn.add_flag("--exercise", request.exercise, "Print the design to work on");
    CLI::Option* solution =
        learn.add_flag("--solution", request.solution, "Print one solution, as an overlay")
            ->excludes(exercise);
    CLI::Option* check = learn
                             .add_option("--check", request.answer,
                                         "Judge the design as you changed it, or an overlay")
                             ->type_name("FILE")
                             ->excludes(exercise, solution);
    learn.add_option("--out", request.out, "Write the course there as pages, for a class")
        ->type_name("DIR")
        ->excludes(exercise, solution, check);
    add_output_options(learn, request);
}

void describe_kernel(CLI::App& app, Request& request) {
    CLI::App& kernel = *app.add_subcommand(
        "kernel", "Time one compiled kernel, and say which of its pointers conflict");
    kernel
        .add_option("FILE", request.source.design, "An ELF, an object, a disassembly or assembly")
        ->required()
        ->type_name("");
    kernel.add_option("SYMBOL", request.function, "The function; without one, the list")
        ->type_name("");
    add_repeatable(kernel, "--arg", request.arguments, "PLACE=VALUE",
                   "Such as p0=0x400, r0=1024, sp-4=3, p2[0]=16 or stack=0; repeatable");
    add_overlay_options(kernel, request.source);
    add_output_options(kernel, request);
}

void describe_what_if_commands(CLI::App& app, Request& request) {
    CLI::App& compare =
        *app.add_subcommand("compare", "Simulate a design, then each overlay on it; one table");
    add_simulation_options(compare, request);
    compare.add_option("OVERLAY", request.variants, "YAML or .aiecst files, each a variant")
        ->required()
        ->take_all()
        ->type_name("");

    compare.add_option("--out", request.out, "Write report.html there, with the runs side by side")
        ->type_name("DIR");

    CLI::App& place = *app.add_subcommand("place", "Search for a better placement of the buffers");
    add_simulation_options(place, request);
    place
        .add_option("--out", request.out,
                    "Write it there as an overlay, with a .aiecst and ADF lines, or as MLIR")
        ->type_name("DIR");
    add_repeatable(place, "--keep", request.keep, "NAME",
                   "Memory that must not move; takes *; repeatable");
    add_count(place, "--seed", request.seed, 0, "The same seed gives the same result (default 1)");
    add_count(place, "--budget", request.budget, 1,
              "The most simulations (default: 8 to 160, by the design's size)");

    CLI::App& sweep =
        *app.add_subcommand("sweep", "Simulate every combination of values; a CSV row each");
    add_simulation_options(sweep, request);
    add_repeatable(sweep, "--vary", request.vary, "PATH=V1,V2,...",
                   "YAML values, or ranges such as 1..64 and 0..4096:32; repeatable");

    sweep.add_option("--out", request.out, "Also save the rows there, as they come")
        ->type_name("DIR");
    sweep.add_flag("--resume", request.resume, "Go on from the rows under --out");
    sweep.add_option("--shard", request.shard, "Only every N-th point, from point K")
        ->type_name("K/N");
    sweep.add_option("--plot", request.plot, "Draw the period against the last path")
        ->type_name("FILE.svg");
    sweep.add_flag("--slurm", request.slurm, "Submit the shards as a Slurm job array");
    add_count(sweep, "--shards", request.shards, 2, "How many, for --slurm (default 8)");
    sweep.add_flag("--collect", request.collect, "Merge the shards under --out");
}

void describe_commands(CLI::App& app, Request& request) {
    app.option_defaults()->take_last();
    app.set_version_flag("--version", "aiestall " AIESTALL_VERSION);
    app.footer(kExamples);
    app.allow_extras();
    app.require_subcommand(0, 1);
    app.add_option("--describe", request.description, "For the build: man or bash")->group("");
    app.add_flag("-v,--verbose", request.verbose)->group("");
    app.add_flag("-q,--quiet", request.quiet)->group("");

    CLI::App& run =
        *app.add_subcommand("run", "Simulate a design, and say where it stalls and why");
    add_simulation_options(run, request);
    run.add_option("--out", request.out,
                   "Also write report.html, summary.json and the stall tables there")
        ->type_name("DIR");
    add_trace_options(run, request);
    add_count(run, "--max-records", request.max_records, 0,
              "Stop writing stall rows and beats (default 1e6)");

    add_count(run, "--ddr-window-ns", request.ddr_window_ns, 1,
              "The time in a row of ddr_bandwidth.csv (default: about 100 rows)");

    describe_kernel(app, request);
    describe_what_if_commands(app, request);

    CLI::App& ddr = *app.add_subcommand("ddr", "Replay an address trace on one DDR controller");
    ddr.add_option("TRACE", request.trace,
                   "Lines such as '0x1F40 R', or DRAMsim3's; - is standard input")
        ->required()
        ->type_name("");
    ddr.add_option("--memory", request.memory,
                   "A bundled memory, or a memory file (default ddr4-3200)")
        ->type_name("NAME");
    add_repeatable(ddr, "--set", request.source.settings, "KEY=VALUE",
                   "One key of the memory, as in address_map=plain");
    add_output_options(ddr, request);

    CLI::App& check = *app.add_subcommand(
        "check", "Check a placement and its constraints, and predict its conflicts");
    add_design_options(check, request);
    check.add_option("--out", request.out, "Write report.html there, with the bank map")
        ->type_name("DIR");
    check.add_flag("--strict", request.strict, "Fail on warnings too");
    check.add_flag("--programs", request.programs, "Also print each function's bundles");

    CLI::App& importer =
        *app.add_subcommand("import", "Write a Vitis build as a design file that you can edit");
    add_design_options(importer, request);
    importer.add_option("--out", request.out, "The file to write (default: standard output)")
        ->type_name("FILE");

    add_simulation_options(
        *app.add_subcommand(
            "fifos", "Find the FIFO depths that end a deadlock, and those for full throughput"),
        request);

    describe_learn(app, request);

    CLI::App& list =
        *app.add_subcommand("list", "List the bundled devices, functions and examples");
    list.add_option("KIND", request.shelf,
                    "Only the devices, memories, functions, examples or mlir")
        ->type_name("");
    add_output_options(list, request);
}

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
    Request request;
    describe_commands(app, request);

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
    if (!request.description.empty()) {
        describe_program(console.out, app, request.description);
        return ExitStatus::fine;
    }
    const LogRedirect log(console.err, request.verbose);
    if (app.got_subcommand("run")) return run_command(request, console);
    if (app.got_subcommand("compare")) return compare_command(request, console);
    if (app.got_subcommand("place")) return place_command(request, console);
    if (app.got_subcommand("sweep")) return sweep_command(request, console);
    if (app.got_subcommand("fifos")) return fifos_command(request, console);
    if (app.got_subcommand("kernel")) return kernel_command(request, console);
    if (app.got_subcommand("ddr")) return ddr_command(request, console);
    if (app.got_subcommand("check")) return check_command(request, console);
    if (app.got_subcommand("import")) return import_command(request, console);
    if (app.got_subcommand("learn")) return learn_command(request, console);
    if (app.got_subcommand("list")) return list_command(request, console);
    console.err << app.help();
    return ExitStatus::bad_input;
}

}  // namespace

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
