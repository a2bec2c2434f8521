#pragma once

#include <ostream>

#include "sim/analysis/result.h"

namespace aiestall {

/// Each kernel's cycles and stalls beside those that aiesimulator has profiled, if any has. Unless
/// `in_full`, only the kernels that differ most are shown, and then the mean of all.
void write_profile_comparison(std::ostream& out, const Result& result, bool in_full);

}  // namespace aiestall
