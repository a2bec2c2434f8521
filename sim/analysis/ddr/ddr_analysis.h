#pragma once

#include "models/base/image.h"
#include "sim/analysis/result.h"

namespace aiestall {

[[nodiscard]] DdrPortResult describe_ddr_port(const Image& image, const Outcome& outcome,
                                              IoPortId id);

/// Every controller of the device, used or not.
[[nodiscard]] std::vector<ControllerResult> describe_controllers(const Image& image,
                                                                 const Outcome& outcome);

}  // namespace aiestall
