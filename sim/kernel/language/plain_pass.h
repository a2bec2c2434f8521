#pragma once

#include "models/base/device.h"
#include "sim/kernel/language/kernel_function.h"

namespace aiestall {

/// What a guess has to do with one port.
struct PortTraffic {
    Words words = 0;  // Over the run; streams and cascades only.
    bool is_feedback = false;
    auto operator<=>(const PortTraffic&) const = default;
};

/// `function`, which has only ports, with the program that is assumed for it. Its buffers advance
/// in proportion to their sizes, with inputs paired in a bundle. An input that depends on the
/// kernel's own output is read last. `padding` idle cycles are spread over the pass.
[[nodiscard]] KernelFunction with_plain_pass(KernelFunction function, const Device& device,
                                             const std::vector<PortTraffic>& traffic,
                                             std::uint64_t calls = 1, std::uint64_t padding = 0);

}  // namespace aiestall
