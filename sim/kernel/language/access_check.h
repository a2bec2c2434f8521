#pragma once

#include "models/base/device.h"
#include "sim/kernel/language/kernel_function.h"
#include "sim/support/diagnostics.h"

namespace aiestall {

/// Reports each access that would leave its buffer, be misaligned, or touch an async buffer that
/// is not held, in any of `calls` calls. It does not simulate: a loop costs it three passes.
void check_accesses(const KernelFunction& function, const Device& device, Bytes stack_bytes,
                    std::uint64_t calls, Diagnostics& diagnostics);

}  // namespace aiestall
