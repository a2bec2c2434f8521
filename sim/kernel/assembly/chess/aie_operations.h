#pragma once

#include "sim/kernel/assembly/code.h"

namespace aiestall::assembly {

/// A bundle of the first generation, as Chess spells it. One that cannot be read gets a `fault`.
[[nodiscard]] Bundle parse_aie_bundle(std::string_view text);

}  // namespace aiestall::assembly
