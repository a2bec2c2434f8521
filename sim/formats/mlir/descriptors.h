#pragma once

#include "sim/formats/mlir/connections.h"

namespace aiestall::mlir {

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

struct LockOperation {
    LockAction action;
    bool acquires = false;
};

/// An `aie.use_lock`.
[[nodiscard]] LockOperation read_lock_use(Chip& chip, const Op& op, const Names& scope);

/// Writes the descriptors of one channel.
class DescriptorWriter {
public:
    /// `packet` is the id for transfers that name none.
    DescriptorWriter(Chip& chip, Connections& connections, const StreamEnd& channel,
                     std::optional<unsigned> packet = {})
        : chip_(chip), connections_(connections), channel_(channel), packet_(packet) {}

    [[nodiscard]] Descriptor write(const Transfer& transfer, const Op& op);
    void add_lock(Descriptor& descriptor, LockOperation use, const Op& op);

    /// The tasks for the chain that starts at block `first` and is run `passes` times. Its
    /// arithmetic defines names in `scope`.
    [[nodiscard]] std::vector<Task> read_chain(const Blocks& region, std::size_t first,
                                               std::uint64_t passes, Names& scope);
    /// None for a block with no `aie.dma_bd`.
    [[nodiscard]] std::optional<Descriptor> read_block(const Block& block, Names& scope);

private:
    void aim(Descriptor& descriptor, const Transfer& transfer, const Op& op);

    Chip& chip_;
    Connections& connections_;
    StreamEnd channel_;
    std::optional<unsigned> packet_;
    Transfer::Level iteration_;  // That of the last block.
};

/// The position of the block that `label` names.
[[nodiscard]] std::size_t block_named(const Blocks& region, const Term* label, const Op& op);

/// `passes` of a descriptor whose start moves through `iteration`, whose stride is in words.
[[nodiscard]] std::vector<Task> iterated(const Descriptor& descriptor,
                                         const Transfer::Level& iteration, std::uint64_t passes,
                                         const Op& op);

/// Once buffers have addresses: reports descriptors that start off a word, or leave their memory.
void check_descriptors(Chip& chip);

}  // namespace aiestall::mlir
