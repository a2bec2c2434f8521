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

class LongerRuns {
public:
    LongerRuns(const ImageMaker& make, const Image& image, const Outcome& own,
               const RunOptions& options)
        : make_(make),
          options_(options),
          image_(image),
          uses_ddr_(!own.controllers.empty()),
          rhythm_(rhythm_of(image, own)),
          work_(divide_up(work_in(image, own), image.ending.iterations)) {}

    /// Nothing where the input ends first, or where the user's run is settled and as long.
    std::optional<Sample> seek(bool is_own_settled) {
        // Refresh and open rows keep whatever touches DDR from ever recurring.
        if (!uses_ddr_ && !image_.ending.input_ends && kFewestToRecur * work_ <= kRecurrenceWork) {
            const std::uint64_t most =
                (is_small(image_) ? kMostToRecur : kMostForALargeDesignToRecur) * rhythm_ * work_;
            std::optional<Sample> sample = run(kEndlessIterations, std::min(kRecurrenceWork, most));
            if (sample && sample->outcome.status == Status::finished)
                sample->steady_state = SteadyState::recurs;
            if (sample && sample->outcome.status != Status::cycle_limit) return sample;
        }
        const std::uint64_t most_at_first = !is_small(image_) || image_.ending.input_ends
                                                ? kFewestSteadyIterations
                                            : uses_ddr_ ? kMostInFirstMeanWithDdr
                                                        : kMostInFirstMean;
        std::uint64_t iterations =
            rhythm_ * std::bit_floor(std::clamp(kFirstMeanWork / work_ / rhythm_,
                                                kFewestSteadyIterations, most_at_first));
        if (is_own_settled && image_.ending.iterations >= iterations) return {};
        std::optional<Sample> sample;
        for (; iterations <= std::max(kLongestRunIterations, kLongestRunWork / work_);
             iterations *= 2) {
            sample = run(iterations, patience_for(iterations * work_));
            if (!sample || sample->outcome.status != Status::finished ||
                sample->steady_state == SteadyState::settles)
                break;
        }
        if (sample && image_.ending.input_ends && sample->outcome.status == Status::deadlock)
            return {};
        return sample;
    }

    [[nodiscard]] std::uint64_t spent() const { return spent_; }

private:
    std::optional<Sample> run(std::uint64_t iterations, std::uint64_t max_steps) {
        std::optional<Image> image = make_(iterations);
        if (!image) return {};
        Sample sample = take_sample(std::move(*image), max_steps, options_);
        spent_ = sample.work += spent_;
        sample.steady_state = sample.outcome.status == Status::deadlock   ? SteadyState::hangs
                              : has_settled(sample.image, sample.outcome) ? SteadyState::settles
                                                                          : SteadyState::unsettled;
        return sample;
    }

    const ImageMaker& make_;
    const RunOptions& options_;
    const Image& image_;
    bool uses_ddr_;
    std::uint64_t rhythm_;
    std::uint64_t work_;  // Of an iteration.
    std::uint64_t spent_ = 0;
};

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

Sample take_sample(Image image, std::uint64_t max_steps, const RunOptions& options) {
    Sample sample{std::move(image)};
    end_guessed_conflicts(sample.image);
    Diagnostics unheard;
    sample.outcome = run_relieving_guesses(sample.image, unheard, [&] {
        Effort effort;
        RunOptions own = options.aside();
        own.max_cycles = kNever;
        own.max_steps = max_steps;
        own.effort = &effort;
        // The budgets count steps, and the steady state must not depend on how they are saved.
        own.skips = true;
        own.steps_every_agent = false;
        if (options.on_progress)
            own.on_progress = [&](const Progress& progress) {
                options.on_progress({progress.cycles, progress.share, true});
            };
        Outcome outcome = simulate(sample.image, own);
        // The steps leave out the NoC and the DRAM.
        sample.work += std::max(effort.steps,
                                outcome.controllers.empty() ? 0 : work_in(sample.image, outcome));
        return outcome;
    });
    return sample;
}

std::optional<Sample> seek_steady_state(const ImageMaker& make, const Image& image,
                                        const Outcome& own, bool may_serve,
                                        const RunOptions& options, std::uint64_t* wasted) {
    const bool is_own_pure = may_serve && !has_guessed_conflicts(image, own);
    const bool own_serves = is_own_pure && has_settled(image, own);
    std::optional<Sample> longer;
    if (make && !(image.ending.input_ends && own_serves)) {
        LongerRuns runs(make, image, own, options);
        longer = runs.seek(own_serves);
        if (!longer && wasted != nullptr) *wasted = runs.spent();
    }
    if (longer || is_own_pure) return longer;
    Sample sample = take_sample(image, patience_for(work_in(image, own)), options);
    sample.steady_state = has_settled(sample.image, sample.outcome) ? SteadyState::settles
                          : image.ending.input_ends                 ? SteadyState::input_ends
                                                                    : SteadyState::unsettled;
    return sample;
}

std::uint64_t settle(Run& run, const RunOptions& options) {
    Result& result = run.result;
    if (result.status != Status::finished || result.kernel_of_unknown_length() != nullptr) return 0;
    std::uint64_t wasted = 0;
    std::optional<Sample> sample =
        seek_steady_state(run.with_iterations, run.image, run.outcome, true, options, &wasted);
    if (!sample && !run.image.ending.input_ends)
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
        if (result.has_fixed_work) result.least_cycles = std::min(steady.cycles, result.cycles);
        if (!result.latency_cycles) result.latency_cycles = steady.latency_cycles;
    }
    set_rates(run.paced().image, result);
    return wasted + (sample ? sample->work : 0);
}

}  // namespace aiestall
