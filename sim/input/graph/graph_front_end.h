#pragma once

#include "sim/input/front_end.h"

namespace aiestall {

/// For a design file or a Vitis build: kernels and nets, which are lowered here.
[[nodiscard]] std::unique_ptr<const FrontEnd> open_graph(const DesignSource& source);

}  // namespace aiestall
