#include "sim/explore/trials/trials.h"

#include <cmath>

#include "sim/analysis/period.h"

namespace aiestall {
namespace {

constexpr std::uint64_t kWorkForASmallDesign = 24'000'000;
// Without DDR, a run may have skipped all its iterations but about so many.
constexpr std::uint64_t kIterationsSurelySimulated = 24;

/// In a large design whose islands mostly keep their results, mapping a variant and building its
/// modules are most of a trial.
std::uint64_t work_of_building(const Image& image) {
    constexpr std::uint64_t kWorkForAnAgent = 2000;
    return is_small(image) ? 0
                           : kWorkForAnAgent * (image.cores.size() + image.channels.size() +
                                                image.io_ports.size());
}

}  // namespace

Trials::Trials(const Run& run, const RunOptions& options, std::uint64_t spent)
    : run_(run), options_(options), base_(&run.paced()), base_length_(base_->result.length()) {
    const bool recurs = run.result.steady_state == SteadyState::recurs;

    std::uint64_t plain = work_in(run.image, run.outcome);
    // The user's own run skips as much as the one that found it to recur.
    if (recurs) plain = std::min(plain, spent);
    cost_ = recurs ? spent : work_in(base_->image, base_->outcome);
    // The user's own run serves where there is no steady state to go by; and on a large design, if
    // it is shorter and has the steady period already.
    const double own = period_of(run.image, run.outcome).value_or(0);
    const bool is_as_good = !is_small(run.image) &&
                            100 * std::abs(own - base_length_) < Gain::kLeastPercent * base_length_;
    if (plain < cost_ && run.result.assumed_kernel() == nullptr &&
        (is_as_good || !run.result.is_steady())) {
        base_ = &run;
        base_length_ = own;
        cost_ = plain;
    }
    const std::uint64_t iterations = run.image.ending.iterations;
    if (!is_small(run.image) && run.outcome.controllers.empty() &&
        iterations > kIterationsSurelySimulated)
        plain = std::min(plain,
                         work_in(run.image, run.outcome) / iterations * kIterationsSurelySimulated);
    const auto budget =
        static_cast<std::uint64_t>(std::min<Wide>(Wide{options.trial_runs} * plain, INT64_MAX));
    left_ =
        std::max(budget - std::min(budget, spent), is_small(run.image) ? kWorkForASmallDesign : 0);
}

Trials::Batch::Batch(Trials& trials, std::vector<Request> requests)
    : trials_(trials),
      requests_(std::move(requests)),
      ahead_(requests_.size(), trials.options_,
             [this](std::size_t index, const RunOptions& options) {
                 return trials_.simulate(requests_[index], options);
             }) {}

void Trials::overdraw() {
    if (is_small(run_.image)) left_ = std::max(left_, cost_);
}

Trials::Attempt Trials::simulate(const Request& request, const RunOptions& options) const {
    std::optional<Build> built;
    if (const auto* edited = std::get_if<Edited>(&request)) {
        if (!Diagnostics().attempt([&] { built = edited->design->build(edited->edits); }) ||
            built->diagnostics.error_count() > 0)
            return {};
    }
    const ImageMaker make = [&](std::uint64_t iterations) -> std::optional<Image> {
        if (built)
            return base_ == &run_ || !built->with_iterations ? built->image
                                                             : built->with_iterations(iterations);
        std::optional<Image> image = iterations == base_->image.ending.iterations
                                         ? base_->image
                                         : run_.with_iterations(iterations);
        if (image) std::get<Change>(request)(*image);
        return image;
    };
    // With the change it may not recur, so it is settled afresh.
    if (base_ != &run_ && base_->result.steady_state == SteadyState::recurs)
        return {true, seek_steady_state(make, base_->image, base_->outcome, false, options)};
    std::optional<Image> image = make(base_->image.ending.iterations);
    if (!image) return {true};
    return {true, take_sample(std::move(*image), patience_for(cost_), options)};
}

std::optional<Trials::Trial> Trials::book(Attempt attempt) {
    has_tried_ = has_tried_ || attempt.is_legal;
    std::optional<Sample>& sample = attempt.sample;
    if (!sample) return {};
    left_ -= std::min(left_, sample->work + work_of_building(sample->image));
    if (sample->outcome.status != Status::finished || base_length_ == 0) return {};
    const double gain = 100 * (base_length_ - sample->length()) / base_length_;
    return Trial{std::move(*sample), gain};
}

}  // namespace aiestall
