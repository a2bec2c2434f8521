#pragma once

#include "sim/input/code/code_file.h"
#include "sim/input/graph/design.h"
#include "sim/kernel/assembly/machine/iterations.h"

namespace aiestall {

/// A kernel's `linked` key: its core's listing, and where the build had its ports. That stays as it
/// is when the design places them elsewhere.
struct LinkedKernel {
    std::size_t kernel = 0;
    Location where;
    CodePointer code;
    const Node* node = nullptr;  ///< For its `profile` and its `branches`.
    std::uint32_t system = 0;
    std::map<PortIndex, assembly::LinkedPort> ports;
    std::map<PortIndex, unsigned> streams;  ///< Which of the core's two each is.
};

/// For the design's kernel of that index.
[[nodiscard]] LinkedKernel read_linked_kernel(const Node& node, const Scope& scope,
                                              const Design& design, std::size_t kernel,
                                              Diagnostics& diagnostics);

}  // namespace aiestall
