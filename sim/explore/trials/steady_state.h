#pragma once

#include "sim/analysis/run.h"
#include "sim/engine/simulate.h"

namespace aiestall {

/// What it takes to simulate a run, in steps of single agents, if nothing is skipped. Budgets count
/// this and never time, so every machine gives the same answer, with --no-skip too.
[[nodiscard]] std::uint64_t work_in(const Image& image, const Outcome& outcome);

/// Such a design may take a second or so for what it is tried with, however short its own run is.
[[nodiscard]] inline bool is_small(const Image& image) { return image.cores.size() <= 32; }

/// A run beside the user's own.
struct Sample {
    Image image;
    Outcome outcome;
    SteadyState steady_state = SteadyState::not_sought;
    std::uint64_t work = 0;  ///< That of the runs that led to it included.

    /// As `Result::length`.
    [[nodiscard]] double length() const;
};

/// The steps after which a run that should take `work` is given up.
[[nodiscard]] inline std::uint64_t patience_for(std::uint64_t work) {
    return 32 * std::min<std::uint64_t>(work, INT64_MAX / 64) + 1'000'000;
}

/// Simulates `image` without the conflicts that are guesses. Of `options`, here and below, only the
/// progress and the earlier runs count.
[[nodiscard]] Sample take_sample(Image image, std::uint64_t max_steps, const RunOptions& options);

/// Runs ever more iterations of what `make` gives, until their period holds; docs/throughput.md has
/// the rules and the budget. `own` is a finished run of `image`, which tells how much work an
/// iteration is. Nothing if no longer run can be made, or if `own` `may_serve` and does.
/// `wasted` gets the work of longer runs that led to nothing.
[[nodiscard]] std::optional<Sample> seek_steady_state(const ImageMaker& make, const Image& image,
                                                      const Outcome& own, bool may_serve,
                                                      const RunOptions& options,
                                                      std::uint64_t* wasted = nullptr);

/// Gives a run that has finished the period, the rates and the bottleneck of its steady state.
/// Returns the work that this took.
std::uint64_t settle(Run& run, const RunOptions& options);

}  // namespace aiestall
