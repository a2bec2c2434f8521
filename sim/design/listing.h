#pragma once

#include "models/base/function.h"

namespace aiestall {

/// A function's bundles as they were packed, a line each, with the PC that stall records show.
[[nodiscard]] std::vector<std::string> listing_of(const Function& function);

}  // namespace aiestall
