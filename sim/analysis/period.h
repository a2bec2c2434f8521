#pragma once

#include <optional>

#include "models/base/image.h"
#include "sim/analysis/result.h"

namespace aiestall {

/// The mean time between iterations' ends over the second half of the run. A run that was cut
/// short has only the iterations that it got through, and with fewer than two no period.
[[nodiscard]] std::optional<double> period_of(const Image& image, const Outcome& outcome);

/// The iterations after which the `every` blocks of all kernels come round again.
[[nodiscard]] std::uint64_t rhythm_of(const Image& image, const Outcome& outcome);

/// A run shows nothing of its steady state with fewer than so many times its rhythm.
inline constexpr std::uint64_t kFewestSteadyIterations = 8;

/// Whether the run has finished, and its second quarter has the period of its second half:
/// within 1 %, or where the input ends and no run can be longer, within 2 %.
[[nodiscard]] bool has_settled(const Image& image, const Outcome& outcome);

/// A lower bound on `Result::length`: what the busiest core of a run that has finished would take
/// with no conflict, and with communication that costs nothing. It is 0 with no core.
[[nodiscard]] double least_length(const Image& image, const Outcome& outcome);

/// Works out every `mb_per_s` of a result, from its period and the iterations of `image` if it has
/// a steady state, and else from its length.
void set_rates(const Image& image, Result& result);

}  // namespace aiestall
