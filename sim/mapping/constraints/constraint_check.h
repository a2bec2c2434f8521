#pragma once

#include "models/base/image.h"
#include "sim/mapping/language.h"
#include "sim/support/diagnostics.h"

namespace aiestall {

/// Holds a mapped Image against its constraints, except those on stalls. Each finding has the rule
/// `constraint` and the constraint's own place.
[[nodiscard]] std::vector<Diagnostic> check_constraints(const Image& image,
                                                        const Language& language);

/// The same for those on stalls, after a run of `cycles`.
[[nodiscard]] std::vector<Diagnostic> check_stall_limits(const Image& image,
                                                         const std::vector<KernelCounters>& kernels,
                                                         Cycle cycles);

/// Pairs of constraints that no placement could satisfy together.
[[nodiscard]] std::vector<Diagnostic> find_contradictions(const Image& image);

}  // namespace aiestall
