#pragma once

#include "sim/input/mlir/lower/flows.h"
#include "sim/input/mlir/lower/transfer.h"

namespace aiestall::mlir {

struct LockOperation {
    LockAction action;
    bool acquires = false;
};

/// An `aie.use_lock`.
[[nodiscard]] LockOperation read_lock_use(ImageBuilder& builder, const Op& op, const Names& scope);

/// A transfer from DDR to a tile's control port.
struct ControlTransfer {
    std::optional<Tile> tile;  ///< None if the data has the headers that say so.
    std::int64_t address = 0;
    std::int64_t words = 0;
};

/// Writes the descriptors of one channel.
class DescriptorWriter {
public:
    /// `packet` is the id for transfers that name none.
    DescriptorWriter(ImageBuilder& builder, Flows& flows, const StreamEnd& channel,
                     std::optional<unsigned> packet = {})
        : builder_(builder), flows_(flows), channel_(channel), packet_(packet) {}

    [[nodiscard]] Descriptor write(const Transfer& transfer, const Op& op);
    void add_lock(Descriptor& descriptor, LockOperation use, const Op& op);

    /// The tasks for the chain that starts at block `first` and is run `passes` times. Its
    /// arithmetic defines names in `scope`.
    [[nodiscard]] std::vector<Task> read_chain(const Blocks& region, std::size_t first,
                                               std::uint64_t passes, Names& scope);
    /// None for a block with no `aie.dma_bd`.
    [[nodiscard]] std::optional<Descriptor> read_block(const Block& block, Names& scope);

    /// Those of the written descriptors that carry control packets, and no data.
    std::vector<ControlTransfer> control_transfers;
    /// Whether the host sequence configures these descriptors.
    bool writes_a_task = false;

private:
    void aim(Descriptor& descriptor, const Transfer& transfer, const Op& op);

    ImageBuilder& builder_;
    Flows& flows_;
    StreamEnd channel_;
    std::optional<unsigned> packet_;
    Transfer::Level iteration_;  // That of the last block.
};

/// The tasks for a chain whose last descriptor leads back to the one at `loop`.
[[nodiscard]] std::vector<Task> looped(const std::vector<Descriptor>& chain, std::size_t loop);

/// The position of the block that `label` names.
[[nodiscard]] std::size_t block_named(const Blocks& region, const Term* label, const Op& op);

/// `passes` of a descriptor whose start moves through `iteration`, whose stride is in words.
[[nodiscard]] std::vector<Task> iterated(const Descriptor& descriptor,
                                         const Transfer::Level& iteration, std::uint64_t passes,
                                         const Op& op);

/// Once buffers have addresses: reports descriptors that start off a word, or leave their memory.
void check_descriptors(ImageBuilder& builder);

}  // namespace aiestall::mlir
