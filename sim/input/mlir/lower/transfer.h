#pragma once

#include "sim/input/mlir/lower/image_builder.h"

namespace aiestall::mlir {

inline constexpr std::int64_t kWordBits = 32;
inline constexpr std::size_t kMostLevels = 4;

/// What a descriptor moves, as the file has it: in elements, outermost first.
struct Transfer {
    struct Level {
        std::int64_t size = 1;
        std::int64_t stride = 0;
        std::int64_t before = 0;
        std::int64_t after = 0;
    };

    Value memory;  ///< A buffer, or DDR.
    std::int64_t element_bits = 32;
    std::int64_t offset = 0;
    std::int64_t length = 0;  ///< With its padding.
    std::vector<Level> levels;
    std::optional<unsigned> packet;
    Bytes burst = 0;  ///< 0 leaves it to the device.
};

[[nodiscard]] std::vector<Transfer::Level> zip_levels(const std::vector<std::int64_t>& sizes,
                                                      const std::vector<std::int64_t>& strides,
                                                      const Op& op);
/// From `[<size = 3, stride = 32>, ...]`, if there is such a list.
[[nodiscard]] std::vector<Transfer::Level> read_levels(const Term* dimensions, const Op& op);
void add_padding(std::vector<Transfer::Level>& levels, const Term* padding, const Op& op);
/// The elements that `levels` put on the stream.
[[nodiscard]] std::int64_t padded_size(std::span<const Transfer::Level> levels);
/// The entries of `[1, %c, 3]`.
[[nodiscard]] std::vector<std::int64_t> read_numbers(const Term& list, const Names& scope,
                                                     const Op& op);
/// The `pkt_id` anywhere among `terms`.
[[nodiscard]] std::optional<unsigned> find_packet_id(Terms terms, const Op& op);

/// The `burst_length` of a shim's transfer, or 0.
[[nodiscard]] Bytes read_burst(const Op& op);

/// An `aie.dma_bd`, in any of its spellings.
[[nodiscard]] Transfer read_transfer(const ImageBuilder& builder, const Op& op, const Names& scope);
/// Gives `descriptor` the dimensions and the padding of `transfer`, in words.
void add_dimensions(Descriptor& descriptor, const Transfer& transfer, const Op& op);

}  // namespace aiestall::mlir
