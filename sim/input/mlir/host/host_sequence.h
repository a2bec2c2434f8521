#pragma once

#include "sim/input/mlir/host/host_program.h"
#include "sim/input/mlir/host/sequence_walker.h"

namespace aiestall::mlir {

/// Adds the Image's first host, which does what `launch` does in `phase`. `body` is that phase's
/// device. Returns what its `step::ObserveCore`s are for, in their order.
std::vector<Observation> read_host_sequence(ImageBuilder& builder, Flows& flows, const Blocks& body,
                                            const Launch& launch, const Phase& phase);

}  // namespace aiestall::mlir
