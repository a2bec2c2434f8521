#pragma once

#include <functional>

#include "sim/analysis/run.h"
#include "sim/engine/simulate.h"
#include "sim/input/graph/design.h"

namespace aiestall {

/// Maps, simulates and analyses a design. Its findings are `diagnostics`, then the constraints that
/// it breaks. Throws if it is illegal.
[[nodiscard]] Run evaluate(const Design& design, const RunOptions& run,
                           Diagnostics diagnostics = {});

/// The same for one that is placed already.
[[nodiscard]] Run evaluate(Image image, const RunOptions& run, Diagnostics diagnostics = {});

/// The same for the Image that `load` returns, with any fault of its own in the answer.
[[nodiscard]] Variant try_variant(std::string name, const std::function<Image(Diagnostics&)>& load,
                                  const RunOptions& run);

}  // namespace aiestall
