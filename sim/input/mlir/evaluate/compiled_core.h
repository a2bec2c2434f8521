#pragma once

#include "sim/input/mlir/evaluate/compiled_kernels.h"

namespace aiestall::mlir {

/// The words that `cells` know of a buffer whose elements have `element_bytes`, by their offset.
[[nodiscard]] std::map<std::uint32_t, std::uint32_t> known_words(
    const std::map<MachineState::Cell, Value>& cells, BufferId buffer, std::int64_t element_bytes);

/// What the MLIR says of a core.
struct WrittenCore {
    CoreId id;
    const Effects& effects;
    const std::set<BufferId>& shared;  ///< The buffers that other cores use too.
};

/// What the core's own compiled loop does, with the cycles between its locks and calls; nothing if
/// there is no such code, or it cannot be followed. Code that takes other locks or makes other
/// calls than the MLIR is an error.
[[nodiscard]] std::optional<Effects> read_compiled_core(ImageBuilder& builder,
                                                        const WrittenCore& core, CoreRings& rings,
                                                        CompiledKernels& kernels);

}  // namespace aiestall::mlir
