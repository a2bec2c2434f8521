#pragma once

#include "sim/explore/placement/judging.h"

namespace aiestall {

/// How freely constraints are left out.
enum class Loosening : std::uint8_t {
    fully,
    /// In an excerpt: a buffer that can meet another stays held, as it could meet one of the cores
    /// that are not there.
    to_banks,
};

/// The fewest constraints under which every placement that it tries does about as well as `best`, a
/// run of `design`. `given` is the run that was to be bettered. It starts from every address, and
/// loosens what simulations allow until `effort` has counted `until`.
[[nodiscard]] PlacementRules fewest_rules(const FrontEnd& design, const Judged& given,
                                          const Judged& best, Loosening loosening,
                                          SearchEffort& effort, std::uint64_t until);

}  // namespace aiestall
