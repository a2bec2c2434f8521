#pragma once

#include <optional>

#include "models/base/image.h"
#include "sim/analysis/result.h"

namespace aiestall {

/// The mean time between iterations' ends over the second half of the run. A run that was cut
/// short has only the iterations that it got through, and with fewer than two no period.
[[nodiscard]] std::optional<double> period_of(const Image& image, const Outcome& outcome);

/// A run shows nothing of its steady state with fewer.
inline constexpr std::uint64_t kFewestSteadyIterations = 8;

/// Whether the run has finished, and its first half, less the first iteration, has the period of
/// its second: within 1 %, or where the input ends and no run can be longer, within 2 %.
[[nodiscard]] bool has_settled(const Image& image, const Outcome& outcome);

/// Works out every `mb_per_s` of a result of `image`, from its period if it has a steady state,
/// and else from its length.
void set_rates(const Image& image, Result& result);

}  // namespace aiestall
