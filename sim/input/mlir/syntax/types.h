#pragma once

#include "sim/input/mlir/syntax/syntax.h"

namespace aiestall::mlir {

/// A `memref` or a `vector`.
struct ShapedType {
    std::vector<std::int64_t> shape;  ///< A size that is not known, `?`, reads as 1.
    std::int64_t element_bits = 32;
    std::int64_t space = 0;
    bool is_dynamic = false;

    [[nodiscard]] std::int64_t elements() const;
    [[nodiscard]] std::int64_t bytes_of(std::int64_t count) const {
        return divide_up<std::int64_t>(count * element_bits, 8);
    }
    [[nodiscard]] std::int64_t bytes() const { return bytes_of(elements()); }
};

/// The first type of `family` among `terms`, at any depth. Throws at `op` if it is faulty.
[[nodiscard]] std::optional<ShapedType> find_type(Terms terms, std::string_view family,
                                                  const Op& op);
/// The same for a `memref` that must be there.
[[nodiscard]] ShapedType memref_in(Terms terms, const Op& op);
/// The same for one that takes room in a tile, and so needs all its sizes.
[[nodiscard]] ShapedType sized_memref_in(Terms terms, const Op& op);

}  // namespace aiestall::mlir
