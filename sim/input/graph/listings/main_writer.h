#pragma once

#include "sim/input/graph/listings/linked_kernel.h"

namespace aiestall {

/// The kernels and the ports of an IterationRequest, as the design has them.
struct LinkedCore {
    std::vector<const LinkedKernel*> kernels;
    std::vector<Terminal> ports;
};

/// Gives the design the core's CompiledMain, and each of its kernels a Function. Throws a located
/// error where the code does not do what the design says.
void write_compiled_main(const LinkedCore& core, const assembly::IterationRecord& record,
                         Design& design);

}  // namespace aiestall
