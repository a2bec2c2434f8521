#pragma once

#include "sim/input/graph/listings/linked_kernel.h"

namespace aiestall {

/// Runs each core's listing, and gives the core and its kernels the programs that it finds. A core
/// keeps its assumed programs, with a warning, if its code cannot be followed or an overlay has
/// changed which kernels it runs. `functions` is the design's section, for routines' `cycles`.
void compile_cores(const std::vector<LinkedKernel>& kernels, const Node* functions,
                   const Scope& scope, Design& design, Diagnostics& diagnostics);

}  // namespace aiestall
