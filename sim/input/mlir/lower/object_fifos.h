#pragma once

#include "sim/input/mlir/lower/fifo_reader.h"

namespace aiestall::mlir {

[[nodiscard]] bool is_about_object_fifos(const Op& op);

/// Turns object FIFOs into buffers, locks, descriptors and flows, as mlir-aie's lowering does, and
/// into a connection each. They take the channels that are still free. Returns whether that made
/// any buffer.
bool lower_object_fifos(ImageBuilder& builder, Flows& flows, const Fifos& fifos);

/// Of an `aie.objectfifo.acquire` or `release`.
struct FifoUse {
    std::string_view fifo;
    bool produces = false;
    std::int64_t count = 0;
};

[[nodiscard]] FifoUse read_fifo_use(const Op& op);

}  // namespace aiestall::mlir
