#pragma once

#include "sim/mapping/language.h"

namespace aiestall {

/// The keys of a design file, and the constraints of an ADF graph.
[[nodiscard]] const Language& adf_language();

}  // namespace aiestall
