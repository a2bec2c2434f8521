#pragma once

#include "sim/analysis/run.h"
#include "sim/explore/placement/search_options.h"
#include "sim/input/front_end.h"

namespace aiestall {

/// The design that a search starts from: as it is given, or if that placement is illegal, without
/// the places that the search may change. Throws if that is illegal too.
[[nodiscard]] Build legal_start(const FrontEnd& design, const std::vector<std::string>& keep);

/// Minimises broken constraints, then the steady period, then memory stall cycles, then the buffers
/// moved. `start` takes part, so the answer is never worse. If that one does not finish, there is
/// no search.
[[nodiscard]] FoundPlacement find_placement(const FrontEnd& design, const Build& start,
                                            const SearchOptions& options);

}  // namespace aiestall
