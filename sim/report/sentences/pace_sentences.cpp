#include "sim/report/sentences/pace_sentences.h"

#include <fmt/format.h>

#include "sim/report/figures.h"
#include "sim/report/sentences/bottleneck_sentences.h"
#include "sim/report/sentences/phrases.h"

namespace aiestall {
namespace {

std::string with_duration(const Result& result, double cycles) {
    return fmt::format("{} cycles an iteration ({})", decimal(cycles),
                       duration_text(result, cycles));
}

/// "260.4 MB/s from dst"; empty with no output.
std::string rate_text(const Result& result) {
    const auto outputs = std::ranges::count_if(result.io, &IoResult::is_result);
    if (outputs == 0) return {};
    if (!result.is_steady()) return decimal(result.mb_per_s) + " MB/s over the whole run";
    return fmt::format("{} MB/s from {}", decimal(result.mb_per_s),
                       outputs == 1 ? std::ranges::find_if(result.io, &IoResult::is_result)->name
                                    : counted(outputs, "output"));
}

std::string joined(const std::string& one, const std::string& other) {
    return one.empty() || other.empty() ? one + other : one + "; " + other;
}

std::string why_unsteady(const Result& result) {
    switch (result.steady_state) {
    case SteadyState::input_ends:
        return "no steady state: the input ends before the design settles";
    case SteadyState::unsettled:
        return "no steady state: the period still drifts after " +
               counted(result.steady_iterations, "iteration");
    case SteadyState::hangs: return "no steady state: with more iterations the design hangs";
    default: return "the steady state was not sought";
    }
}

std::string period_text(const Result& result) {
    if (!result.has_period) return "unknown: too few iterations have ended";
    std::string period = with_duration(result, result.iteration_cycles);
    if (result.is_steady()) return period;
    const bool is_second_half = result.status == Status::finished && result.iterations > 1;
    return fmt::format("{}. {} {}", why_unsteady(result),
                       is_second_half ? "The second half took" : "This run took", period);
}

std::string lower_bound_text(const Result& result, const KernelResult& kernel) {
    const auto others = std::ranges::count_if(result.kernels, [&](const KernelResult& other) {
        return other.is_assumed && other.counters.calls > 0 && &other != &kernel;
    });
    const std::string bound =
        result.has_fixed_work ? "the run takes at least " +
                                    counted(result.least_cycles.value_or(result.cycles), "cycle")
        : result.has_period && result.is_steady()
            ? "the period is at least " + decimal(result.iteration_cycles) + " cycles"
            : "";
    return fmt::format(
        "unknown, since {}{} no program; give its code with --code FILE, or a 'program'.{}",
        kernel.name,
        others == 0 ? " has" : fmt::format(" and {} have", counted(others, "more kernel")),
        bound.empty()
            ? ""
            : fmt::format(" As a lower bound, with one pass over the data in each call, {}.",
                          bound));
}

void add_pace(const Run& run, std::vector<Headline>& lines) {
    const Result& result = run.result;
    if (const KernelResult* kernel = result.assumed_kernel())
        return lines.push_back({"Throughput", lower_bound_text(result, *kernel)});
    const std::string rate = rate_text(result);
    if (result.has_fixed_work) {
        if (!rate.empty())
            lines.push_back(
                {"Throughput", joined(rate, result.is_steady() ? decimal(result.run_mb_per_s) +
                                                                     " MB/s over the whole run"
                                                               : "")});
        std::uint64_t bytes = 0;
        for (const IoResult& io : result.io) bytes += io.is_result ? io.bytes : 0;
        if (result.has_period && result.iterations > 1)
            lines.push_back(
                {"Period",
                 fmt::format("{}; the run has {}{}", period_text(result),
                             grouped(result.iterations),
                             run.image.ending.until == Ending::Until::sequence
                                 ? ", each with " + counted(bytes / result.iterations, "byte") +
                                       " of output"
                                 : "")});
    } else if (result.kernels.empty() && !result.is_steady()) {
        lines.push_back({"Throughput", decimal(result.mb_per_s) + " MB/s over the whole run"});
    } else {
        lines.push_back({"Throughput", joined(period_text(result), result.has_period ? rate : "")});
    }
    if (result.length_range)
        lines.push_back(
            {"Range",
             fmt::format("{} is {} to {} cycles with other DDR addresses, which {}",
                         length_phrase(result), grouped(std::llround(result.length_range->first)),
                         grouped(std::llround(result.length_range->second)),
                         result.has_fixed_work ? "the host chooses"
                                               : "we chose; each io's 'address' settles them")});
    if (result.latency_cycles)
        lines.push_back(
            {"Latency",
             fmt::format("{} ({}) to the first output", counted(*result.latency_cycles, "cycle"),
                         duration_text(result, static_cast<double>(*result.latency_cycles)))});
}

}  // namespace

std::vector<Headline> headlines_of(const Run& run) {
    const Result& result = run.result;
    if (result.status == Status::deadlock) return {};
    if (const KernelResult* kernel = result.kernel_of_unknown_length())
        return {{"Throughput", fmt::format("unknown, as are the real run's length and its "
                                           "bottleneck, until the cycles of {} are known",
                                           kernel->name)}};
    std::vector<Headline> lines;
    add_pace(run, lines);
    if (!result.bottleneck.name.empty())
        lines.push_back({"Bottleneck",
                         fmt::format("{}: {}{}", result.bottleneck.name, bottleneck_reason(run),
                                     result.assumed_kernel() != nullptr ? ", at that bound" : "")});
    if (std::string room = room_to_gain(run); !room.empty())
        lines.push_back({"To gain", std::move(room)});
    if (std::string cause = root_cause(run); !cause.empty())
        lines.push_back({"Cause", std::move(cause)});
    return lines;
}

std::string duration_text(const Result& result, double cycles) {
    const double picoseconds = cycles * result.clock.period_ps();
    if (picoseconds < 1e6) return fmt::format("{:.4g} ns", picoseconds / 1e3);
    if (picoseconds < 1e9) return fmt::format("{:.4g} us", picoseconds / 1e6);
    return picoseconds < 1e12 ? fmt::format("{:.4g} ms", picoseconds / 1e9)
                              : fmt::format("{:.4g} s", picoseconds / 1e12);
}

const char* steady_state_name(SteadyState state) {
    return std::array{"recurs", "settles", "input_ends", "unsettled", "hangs", "not_sought"}
        [static_cast<std::size_t>(state)];
}

}  // namespace aiestall
