#pragma once

#include <map>

#include "sim/kernel/language/kernel_function.h"

namespace aiestall {

/// The ports of `own` with the program of `model`, and with the model's tables and statics.
/// `renames` gives the model's name for those of the own ports that have another. A port that does
/// not match is an error at `where`.
[[nodiscard]] KernelFunction like(const KernelFunction& own, const KernelFunction& model,
                                  const std::map<std::string, std::string>& renames,
                                  const Location& where);

}  // namespace aiestall
