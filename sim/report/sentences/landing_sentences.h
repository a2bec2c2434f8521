#pragma once

#include "sim/mapping/landing.h"

namespace aiestall {

/// Why it is illegal, or which conflicts to expect there.
[[nodiscard]] std::string word_landing(const Landing& landing);

}  // namespace aiestall
