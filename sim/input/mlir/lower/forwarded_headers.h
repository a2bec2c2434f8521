#pragma once

#include "sim/input/mlir/lower/image_builder.h"

namespace aiestall::mlir {

/// All the descriptors of `channel`: those that it starts with, and those that the host queues.
[[nodiscard]] std::vector<Descriptor*> descriptors_of(Image& image, AgentId channel);

/// The ids of the packets whose headers a flow with `keep_pkt_header` leaves in the first word that
/// `sender` reads. A descriptor that has no header of its own sends that one on.
[[nodiscard]] std::set<unsigned> header_ids_at(Image& image, const Descriptor& sender);

}  // namespace aiestall::mlir
