#pragma once

#include "sim/analysis/run.h"

// The CSV of `sweep`. Each of these is one line, with its `\n`.
namespace aiestall {

[[nodiscard]] std::string sweep_header(const std::vector<std::string>& paths);
[[nodiscard]] std::string sweep_row(const std::vector<std::string>& values, const Variant& point);

}  // namespace aiestall
