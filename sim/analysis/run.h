#pragma once

#include <memory>

#include "sim/analysis/result.h"
#include "sim/mapping/configuration.h"
#include "sim/mapping/language.h"
#include "sim/mapping/placement_rules.h"
#include "sim/support/diagnostics.h"

namespace aiestall {

/// What was simulated, and what came of it.
struct Run {
    Image image;
    const Language* language = nullptr;
    Outcome outcome;
    Result result;
    std::vector<Diagnostic> warnings;  ///< Of reading the design and of running it.
    std::vector<Diagnostic> verdicts;  ///< On its constraints, and on work that was left undone.

    /// If the design has several: all of them, and the one that this run is of.
    std::vector<Configuration> configurations;
    std::size_t shown_configuration = 0;

    ImageMaker with_iterations;
    /// The run that shows the steady state, if that is another. It has the same agents.
    std::shared_ptr<Run> steady;

    /// The run that the period, the bottleneck and the advice on them come from.
    [[nodiscard]] const Run& paced() const { return steady ? *steady : *this; }
    [[nodiscard]] Run& paced() { return steady ? *steady : *this; }

    /// Of all its configurations, without the time to load them.
    [[nodiscard]] Cycle total_cycles() const {
        Cycle total = configurations.empty() ? result.cycles : 0;
        for (const Configuration& one : configurations) total += one.cycles.value_or(0) * one.times;
        return total;
    }

    /// The first broken constraint; none if all hold.
    [[nodiscard]] const Diagnostic* first_breach() const {
        const auto found = std::ranges::find(verdicts, Severity::error, &Diagnostic::severity);
        return found != verdicts.end() ? &*found : nullptr;
    }
};

/// One of several runs that are shown side by side.
struct Variant {
    std::string name;
    std::optional<Run> run;  ///< None if it could not be simulated.
    std::string fault;       ///< Why not, or why its result is no good.
};

/// What `check` found.
struct CheckResult {
    bool ok = true;
    bool is_legal = true;  ///< If not, `layout` has only the buffers whose addresses were given.
    std::size_t constraints_held = 0;
    std::size_t constraints_untested = 0;
    /// Its kernels, buffers, conflicts and advice, and all findings as verdicts. The conflicts are
    /// a core's own.
    Run layout;
    bool lists_programs = false;
};

/// What `place` found.
struct FoundPlacement {
    Run before;
    Run after;
    std::uint64_t simulations = 0;
    std::size_t moved = 0;   ///< Buffers.
    double lower_bound = 0;  ///< On the `length` of `after`, whatever its buffers' places.
    Edits floorplan;         ///< What fixes the tiles of `after`.
    std::size_t stamped_groups = 0;
    std::optional<PlacementRules> rules;  ///< If less than every address is exported.
    bool has_nothing_to_go_on = false;    ///< No two buffers could meet in a bank.
    bool was_interrupted = false;
    std::vector<Diagnostic> warnings;
    /// The best that a source which cannot give addresses can do, and its result's `length`.
    Edits source_edits;
    double source_length = 0;
    std::string build_command;
    std::vector<std::string> files;  ///< Those that were written.
    std::string folder;
};

/// What `fifos` found.
struct FifoResult {
    struct Choice {
        edit::Depths depths;
        std::optional<Words> on_every_queue;  ///< If one number does as well.
    };
    struct Net {
        std::string name;
        Choice minimum;
        Choice full_throughput;
    };

    const Language* language = nullptr;
    Status status = Status::finished;  ///< With the depths found; a deadlock if none helps.
    Status given_status = Status::cycle_limit;
    double given_period = 0;
    double minimum_period = 0;
    double full_period = 0;
    bool are_lower_bounds = false;  ///< Those periods are, since a kernel is assumed.
    bool has_depths = false;        ///< Any that the user could set.
    std::vector<Net> nets;
    std::optional<Run> hang;  ///< Of the design as given.
    std::size_t simulations = 0;
};

/// Over all kernels.
[[nodiscard]] inline Cycle total_cycles(const Result& result, CoreState state) {
    Cycle total = 0;
    for (const KernelResult& kernel : result.kernels) total += kernel.counters.cycles[state];
    return total;
}

}  // namespace aiestall
