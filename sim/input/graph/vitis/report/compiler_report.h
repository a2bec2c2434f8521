#pragma once

#include "sim/input/graph/vitis/report/build_extras.h"

namespace aiestall {

/// Translates `compiler_report.json` into a design's tree, and warns of what that cannot hold.
[[nodiscard]] Node read_compiler_report(const Node& report, const BuildExtras& extras,
                                        Diagnostics& diagnostics);

/// Gives `design` the `device`, and any `hardware`, that the report was compiled for.
void add_device(const Node& report, Node& design, Diagnostics& diagnostics);

}  // namespace aiestall
