#pragma once

#include "models/base/image.h"
#include "sim/input/design_source.h"
#include "sim/input/graph/design.h"

namespace aiestall {

/// Reads a graph that is to be simulated.
[[nodiscard]] Design read_whole(const DesignSource& source, Diagnostics& diagnostics);

/// Refuses a design that can only be checked.
void need_whole(const Design& design, const Node& root);

/// Reads a graph or an MLIR design that is to be simulated, and places it. If that is illegal,
/// `diagnostics` say why, and the Image is left as far as it had got.
[[nodiscard]] Image load_as_far_as_legal(const DesignSource& source, Diagnostics& diagnostics);

/// The same, but it throws where that only reports.
[[nodiscard]] Image load_image(const DesignSource& source, Diagnostics& diagnostics);

/// Refuses a design from `file` that has buffers to check, but nothing that could run.
void need_agents(const Image& image, const Location& file);

}  // namespace aiestall
