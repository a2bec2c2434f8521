#pragma once

#include "sim/input/mlir/lower/image_builder.h"

namespace aiestall::mlir {

struct InlineCode {
    Function function;
    std::vector<Binding> ports;
    std::vector<std::int64_t> fingerprint;  ///< Equal for code that differs only in its `ports`.
};

/// Gives each load, store, stream word and operation on data a cycle of its own; indices and loops
/// cost nothing. An address that follows a loop around `effects` stays that of its first pass.
[[nodiscard]] InlineCode schedule_inline(ImageBuilder& builder, const Core& core,
                                         std::span<const Effect> effects);

}  // namespace aiestall::mlir
