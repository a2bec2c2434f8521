#pragma once

#include <ostream>
#include <string>

#include "sim/analysis/records/stall_log.h"
#include "sim/cli/command_line.h"
#include "sim/engine/simulate.h"
#include "sim/explore/load.h"
#include "sim/input/graph/yaml/design_reader.h"
#include "sim/report/traces/traces.h"

namespace aiestall {

enum class ExitStatus : std::uint8_t {
    fine,
    check_failed,
    bad_input,
    deadlock,
    cycle_limit,
    internal_error = 70
};

/// The command line, parsed.
struct Request {
    DesignSource source;
    std::string out;
    std::vector<std::string> variants;
    std::vector<std::string> keep;
    std::uint64_t seed = 1;
    std::uint64_t budget = 0;
    std::vector<std::string> vary;
    std::string shard;
    std::uint64_t jobs = 0;  ///< 0 is one for each processor.
    std::string plot;
    std::uint64_t shards = 8;
    bool slurm = false;
    bool resume = false;
    bool collect = false;
    std::string shelf;
    std::string description;
    std::string function;
    std::vector<std::string> arguments;
    std::string trace;
    std::string memory = "ddr4-3200";
    std::uint64_t ddr_window_ns = 0;  ///< 0 leaves it to the run's length.
    bool json = false;
    bool verbose = false;
    bool quiet = false;
    bool strict = false;
    bool programs = false;
    RunOptions run;
    std::uint64_t max_records = kDefaultMaxRecords;
    std::vector<const TraceFormat*> traces;
    std::optional<CycleRange> window;
    bool timeline = false;
    std::string lesson;
    std::string answer;
    std::string prediction;
    bool exercise = false;
    bool solution = false;

    /// The files that the command line names to be read.
    [[nodiscard]] std::vector<std::string> inputs() const;
    /// The design's name, for a page.
    [[nodiscard]] std::string title() const;
};

/// The design that a command names, read and mapped, with its warnings shown.
class LoadedDesign {
public:
    LoadedDesign(const Request& request, const Console& console);

    void show_new_warnings();

    Diagnostics diagnostics;
    const std::optional<Design> design;  ///< MLIR has none.
    Image image;

private:
    const Request& request_;
    const Console& console_;
    std::size_t shown_ = 0;
};

/// Prints the diagnostics from position `first` on, unless the request is quiet.
void show_warnings(const Diagnostics& diagnostics, const Request& request, const Console& console,
                   std::size_t first = 0);

[[nodiscard]] ExitStatus exit_status_for(Status status);

// The commands. Each throws an InputError for bad input.
[[nodiscard]] ExitStatus run_command(const Request& request, const Console& console);
[[nodiscard]] ExitStatus compare_command(const Request& request, const Console& console);
[[nodiscard]] ExitStatus place_command(const Request& request, const Console& console);
[[nodiscard]] ExitStatus sweep_command(const Request& request, const Console& console);
[[nodiscard]] ExitStatus fifos_command(const Request& request, const Console& console);
[[nodiscard]] ExitStatus kernel_command(const Request& request, const Console& console);
[[nodiscard]] ExitStatus ddr_command(const Request& request, const Console& console);
[[nodiscard]] ExitStatus check_command(const Request& request, const Console& console);
[[nodiscard]] ExitStatus import_command(const Request& request, const Console& console);
[[nodiscard]] ExitStatus learn_command(const Request& request, const Console& console);
[[nodiscard]] ExitStatus list_command(const Request& request, const Console& console);

}  // namespace aiestall
