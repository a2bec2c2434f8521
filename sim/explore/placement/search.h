#pragma once

#include <functional>
#include <set>

#include "models/base/image.h"
#include "sim/analysis/run.h"
#include "sim/engine/simulate.h"
#include "sim/input/front_end.h"

namespace aiestall {

struct SearchOptions {
    std::vector<std::string> keep;  ///< Names, with `*`, of memory that stays where it is.
    std::uint64_t seed = 1;
    std::uint64_t budget = 0;  ///< Simulations; 0 leaves it to the design's size.
    RunOptions run;
    /// Gets the simulations done and allowed, and returns whether to go on.
    std::function<bool(std::uint64_t, std::uint64_t)> on_progress;
};

/// The design that a search starts from: as it is given, or if that placement is illegal, without
/// the places that the search may change. Throws if that is illegal too.
[[nodiscard]] Build legal_start(const FrontEnd& design, const std::vector<std::string>& keep);

/// Minimises broken constraints, then the steady period, then memory stall cycles, then the buffers
/// moved. `start` takes part, so the answer is never worse. If that one does not finish, there is
/// no search.
[[nodiscard]] FoundPlacement find_placement(const FrontEnd& design, const Build& start,
                                            const SearchOptions& options);

}  // namespace aiestall
