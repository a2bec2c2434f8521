#pragma once

#include "sim/analysis/run.h"
#include "sim/explore/placement/search_options.h"
#include "sim/input/front_end.h"

namespace aiestall {

/// What a placement is judged by, the most important first.
struct Score {
    std::ptrdiff_t broken_constraints = 0;
    double length = 0;
    double stalls_an_iteration = 0;
    std::size_t moved = 0;

    /// In the steady state, if `run` has been settled.
    [[nodiscard]] static Score of(const Run& run);
    auto operator<=>(const Score&) const = default;
};

/// A placement that has been simulated.
struct Judged {
    explicit Judged(Run own_run) : run(std::move(own_run)), own(Score::of(run)), score(own) {}
    /// Simulates it to its steady state too, unless `options` allow no trial.
    Judged(Build built, const RunOptions& options);

    void find_steady_state(const RunOptions& options);
    [[nodiscard]] bool finishes() const {
        return run.result.status == Status::finished &&
               run.result.steady_state != SteadyState::hangs;
    }
    [[nodiscard]] bool is_better_than(const Judged& other) const;
    [[nodiscard]] double lower_bound() const;
    /// Whether no other places for its buffers could shorten it.
    [[nodiscard]] bool is_at_lower_bound() const;

    Run run;
    Score own;  ///< In the run as it was asked for.
    Score score;
    std::uint64_t settling_work = 0;
};

/// The simulations of a search, and its caller's say in whether it goes on.
struct SearchEffort {
    const SearchOptions& options;
    std::uint64_t budget = 0;
    std::uint64_t simulations = 0;
    bool was_interrupted = false;

    [[nodiscard]] bool goes_on(std::uint64_t until);
};

/// The sets of `image` that may move, but for those that `keep` names.
[[nodiscard]] std::vector<BufferSetId> movable_sets(const Image& image,
                                                    const std::vector<std::string>& keep = {});

/// Adds the edits that leave `sets` to the allocator. Returns whether any had a place.
bool free_places(const Image& image, const std::vector<BufferSetId>& sets, Edits& edits);

}  // namespace aiestall
