#include "sim/explore/trials/steady_state.h"

#include <bit>
#include <cmath>

#include "sim/analysis/analyse.h"
#include "sim/analysis/period.h"
#include "sim/explore/guesses.h"
#include "sim/explore/trials/reliefs.h"

namespace aiestall {
namespace {

// So many that start and end vanish in the mean. Whole periods are skipped, so they cost nothing.
constexpr std::uint64_t kEndlessIterations = 100'000'000;
// About a second: what the search for a state that recurs may take.
constexpr std::uint64_t kRecurrenceWork = 32'000'000;
constexpr std::uint64_t kFewestToRecur = 32;
constexpr std::uint64_t kMostToRecur = 128;
constexpr std::uint64_t kMostForALargeDesignToRecur = 16;
// A first mean is taken over as many iterations as this work allows.
constexpr std::uint64_t kFirstMeanWork = 4'000'000;
constexpr std::uint64_t kMostInFirstMean = 64;
constexpr std::uint64_t kMostInFirstMeanWithDdr = 256;
// No run is longer than the larger of these.
constexpr std::uint64_t kLongestRunWork = 32'000'000;
constexpr std::uint64_t kLongestRunIterations = 32;

bool has_guessed_conflicts(const Image& image, const Outcome& outcome) {
    const auto is_assumed = [&](KernelId kernel) {
        return kernel && image.kernels[kernel].is_assumed;
    };
    return std::ranges::any_of(outcome.conflicts, [&](const ConflictCount& count) {
        return count.lost_cycles > 0 &&
               (is_assumed(count.key.kernel) || is_assumed(count.key.rival_kernel));
    });
}

// In a long run, no two streams are near enough to share a row of the DRAM.
constexpr DdrAddress kLongRange = DdrAddress{1} << 18U;

bool has_short_ddr_range(const Image& image) {
    return std::ranges::any_of(image.io_ports, [](const IoPort& port) {
        return port.ddr.is_address_open && port.ddr.page_seed == 0 && port.ddr.span < kLongRange;
    });
}

std::optional<Sample> seek_recurrence(const ImageMaker& make, std::uint64_t most_work) {
    std::optional<Image> image = make(kEndlessIterations);
    if (!image) return {};
    Sample sample = take_sample(std::move(*image), std::min(kRecurrenceWork, most_work));
    if (sample.outcome.status == Status::finished) sample.steady_state = SteadyState::recurs;
    if (sample.outcome.status == Status::deadlock) sample.steady_state = SteadyState::hangs;
    return sample;
}

}  // namespace

std::uint64_t work_in(const Image& image, const Outcome& outcome) {
    constexpr std::uint64_t kWorkOfAColumn = 16;
    Wide work = 1;
    for (const KernelCounters& kernel : outcome.kernels)
        work += kernel.cycles[CoreState::executing] + kernel.cycles[CoreState::wrapper];
    for (const ChannelId id : image.channels.ids())
        work += image.channels[id].needed_words.value_or(outcome.agents.at(AgentId::of(id)).words);
    for (const IoPortId id : image.io_ports.ids())
        work += image.io_ports[id].needed_words.value_or(outcome.agents.at(AgentId::of(id)).words);
    for (const auto& [id, counters] : outcome.controllers)
        work += Wide{kWorkOfAColumn} * (counters.reads + counters.writes);
    return static_cast<std::uint64_t>(std::min<Wide>(work, INT64_MAX / 1024));
}

double Sample::length() const {
    if (image.ending.has_fixed_work()) return static_cast<double>(outcome.cycles);
    const double period = period_of(image, outcome).value_or(0);
    return steady_state == SteadyState::recurs ? std::round(period * 1000) / 1000 : period;
}

std::optional<Image> longer_run(const ImageMaker& make, std::uint64_t iterations) {
    std::optional<Image> image = make(iterations);
    if (!image || !has_short_ddr_range(*image)) return image;
    for (IoPort& port : image->io_ports) {
        if (port.ddr.is_address_open)
            port.ddr.address += port.ddr.rank * kLongRange * port.ddr.controllers.size();
    }
    return image;
}

Sample take_sample(Image image, std::uint64_t max_steps,
                   const std::function<void(const Progress&)>& on_progress) {
    Sample sample{std::move(image)};
    end_guessed_conflicts(sample.image);
    Diagnostics unheard;
    sample.outcome = run_relieving_guesses(sample.image, unheard, [&] {
        Effort effort;
        Outcome outcome = simulate(sample.image, {.max_cycles = kNever,
                                                  .effort = &effort,
                                                  .max_steps = max_steps,
                                                  .on_progress = on_progress});
        sample.work += effort.steps;
        return outcome;
    });
    return sample;
}

std::optional<Sample> seek_steady_state(const ImageMaker& make, const Image& image,
                                        const Outcome& own, bool may_serve) {
    const std::uint64_t asked = image.ending.iterations;
    const bool is_own_pure = may_serve && !has_guessed_conflicts(image, own);
    if (!make) {
        if (is_own_pure) return {};
        Sample sample = take_sample(image, patience_for(work_in(image, own)));
        sample.steady_state = has_settled(sample.image, sample.outcome) ? SteadyState::settles
                                                                        : SteadyState::input_ends;
        return sample;
    }
    const std::uint64_t iteration_work = divide_up(work_in(image, own), asked);
    std::uint64_t spent = 0;
    // Refresh and open rows keep whatever touches DDR from ever recurring.
    if (own.controllers.empty() && kFewestToRecur * iteration_work <= kRecurrenceWork) {
        std::optional<Sample> sample = seek_recurrence(
            make, (is_small(image) ? kMostToRecur : kMostForALargeDesignToRecur) * iteration_work);
        if (sample && sample->outcome.status != Status::cycle_limit) return sample;
        spent = sample ? sample->work : 0;
    }
    std::uint64_t iterations =
        std::bit_floor(std::clamp(kFirstMeanWork / iteration_work, kFewestSteadyIterations,
                                  !is_small(image)          ? kFewestSteadyIterations
                                  : own.controllers.empty() ? kMostInFirstMean
                                                            : kMostInFirstMeanWithDdr));
    if (asked >= iterations && is_own_pure && !has_short_ddr_range(image) &&
        has_settled(image, own))
        return {};
    std::optional<Sample> sample;
    for (; iterations <= std::max(kLongestRunIterations, kLongestRunWork / iteration_work);
         iterations *= 2) {
        std::optional<Image> longer = longer_run(make, iterations);
        if (!longer) break;

        sample = take_sample(std::move(*longer), patience_for(iterations * iteration_work));
        spent = sample->work += spent;
        sample->steady_state = sample->outcome.status == Status::deadlock ? SteadyState::hangs
                               : has_settled(sample->image, sample->outcome)
                                   ? SteadyState::settles
                                   : SteadyState::unsettled;
        if (sample->steady_state != SteadyState::unsettled ||
            sample->outcome.status != Status::finished)
            break;
    }
    return sample;
}

std::uint64_t settle(Run& run) {
    Result& result = run.result;
    if (result.status != Status::finished || result.kernel_of_unknown_length() != nullptr) return 0;
    std::optional<Sample> sample =
        seek_steady_state(run.with_iterations, run.image, run.outcome, true);
    if (!sample && run.with_iterations)
        result.steady_state =
            has_settled(run.image, run.outcome) ? SteadyState::settles : SteadyState::unsettled;
    if (sample) {
        result.steady_state = sample->steady_state;
        result.steady_iterations = sample->image.ending.iterations;
    }
    if (sample && sample->outcome.status == Status::finished) {
        const double length = sample->length();
        run.steady = std::make_shared<Run>(
            Run{std::move(sample->image), run.language, std::move(sample->outcome)});
        Result& steady = run.steady->result = analyse(run.steady->image, run.steady->outcome);
        steady.steady_state = result.steady_state;
        if (!result.has_fixed_work) steady.iteration_cycles = length;
        result.iteration_cycles = steady.iteration_cycles;
        result.bottleneck = steady.bottleneck;
    }
    set_rates(run.image, result);
    return sample ? sample->work : 0;
}

}  // namespace aiestall
