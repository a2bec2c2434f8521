#pragma once

#include "sim/input/common/values.h"
#include "sim/kernel/language/kernel_function.h"

namespace aiestall {

/// Compiles the list `program` into the body of `function`, whose ports and pointers are known.
/// Each faulty item is reported and left out.
void read_program(const Node* program, const Scope& scope, const Device& device,
                  KernelFunction& function, Diagnostics& diagnostics);

}  // namespace aiestall
