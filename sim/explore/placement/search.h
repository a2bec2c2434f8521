#pragma once

#include <functional>
#include <set>

#include "models/base/image.h"
#include "sim/analysis/run.h"
#include "sim/engine/simulate.h"
#include "sim/input/graph/design.h"

namespace aiestall {

struct SearchOptions {
    std::vector<std::string> keep;  ///< Names, with `*`, of memory that stays where it is.
    std::uint64_t seed = 1;
    std::uint64_t budget = 0;  ///< Simulations; 0 leaves it to the design's size.
    RunOptions run;
    /// Gets the simulations done and allowed, and returns whether to go on.
    std::function<bool(std::uint64_t, std::uint64_t)> on_progress;
};

struct FoundPlacement {
    Run before;
    Run after;
    std::uint64_t simulations = 0;
    std::size_t moved = 0;
    bool has_nothing_to_go_on = false;  ///< No two buffers could meet in a bank.
};

/// Every name of the memory that `keep` names, the other ends of shared buffers too.
[[nodiscard]] std::set<std::string> kept_names(const Image& image,
                                               const std::vector<std::string>& keep);

/// Minimises broken constraints, then the period, then memory stall cycles, then the buffers moved.
/// The design's own placement takes part, so the answer is never worse. If that one does not
/// finish, there is no search.
[[nodiscard]] FoundPlacement find_placement(const Design& design, const SearchOptions& options);

/// The same for a handwritten Image, whose buffers each have only one home.
[[nodiscard]] FoundPlacement find_placement(const Image& image, const SearchOptions& options);

}  // namespace aiestall
