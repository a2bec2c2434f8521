#pragma once

#include <bitset>
#include "sim/input/mlir/host/bd_words.h"
#include "sim/input/mlir/host/host_program.h"
#include "sim/input/mlir/lower/descriptors.h"

namespace aiestall::mlir {

/// Gives the host's writes to an AIE-ML array the meaning that the hardware does: locks, BDs, task
/// queues, the reset of channels and cores, and data memory.
class Registers {
public:
    /// A word of the array.
    struct Address {
        Tile tile;
        std::uint32_t offset = 0;
    };

    Registers(ImageBuilder& builder, Flows& flows, HostProgram& program)
        : builder_(builder), flows_(flows), program_(program) {}

    /// `address` has the column and the row in its upper bits, unless `op` has them as attributes.
    [[nodiscard]] Address locate(std::int64_t address, const Op& op) const;
    /// Of `value`, which may be data, only the bits of `mask` are written.
    void write(Address address, const Value& value, std::uint32_t mask, const Op& op);
    void write_memory(BufferId buffer, std::int64_t offset, const Value& value, std::uint32_t mask,
                      const Op& op);
    /// Sets its reset and clears it again, which leaves the core disabled.
    void reset_core(Tile tile, const Op& op);
    [[nodiscard]] static std::uint32_t shim_address_word(unsigned id);
    /// An `aiex.npu.writebd`.
    void write_bd(const Op& op);
    /// Points the BD whose address word lies at `address` to DDR.
    void patch(Address address, std::int64_t ddr_address, const Op& op);
    /// A task of the sequence has written that BD, in its own terms.
    void forget_bd(Tile tile, unsigned id) { bds_.erase({tile, id}); }
    void push(const StreamEnd& channel, unsigned id, std::uint64_t passes, bool gives_token,
              const Op& op);
    /// Queues tasks, or carries out the control packets that they stand for.
    void start(const StreamEnd& channel, const std::vector<Task>& tasks,
               const std::vector<ControlTransfer>& control, bool gives_token, const Op& op);

    /// Whether a task has been pushed to that shim channel, to which no flow of data leads.
    [[nodiscard]] bool is_unfed(const StreamEnd& channel) const { return unfed_.contains(channel); }

    const std::map<std::int64_t, std::uint32_t>* ddr_words = nullptr;

private:
    struct Bd {
        BdWords words;
        const Op* op = nullptr;  ///< The last to write more than its address.
        std::bitset<BdWords::kWords> written;
        bool is_known = true;
    };

    [[nodiscard]] Bd& bd_at(Tile tile, unsigned id);
    void write_bd_word(Address address, std::uint32_t first, const Value& value, std::uint32_t mask,
                       const Op& op);
    void write_channel(Address address, std::uint32_t first, std::uint32_t bits, std::uint32_t mask,
                       const Op& op);
    void write_core_control(Tile tile, std::uint32_t bits, std::uint32_t mask, const Op& op);
    [[nodiscard]] Descriptor descriptor_of(const Bd& bd, const StreamEnd& channel,
                                           DescriptorWriter& writer);
    void carry_out(const StreamEnd& channel, const ControlTransfer& transfer, const Op& op);
    /// The tile that a memory tile means by 0, 1 or 2.
    [[nodiscard]] Tile beside(Tile tile, std::int64_t side) const;
    [[nodiscard]] LockId lock_at(Tile tile, std::int64_t number, const Op& op);
    /// The buffer that has that byte, and the byte's offset in it.
    [[nodiscard]] std::optional<std::pair<BufferId, Bytes>> buffer_at(Tile tile, Bytes address);

    ImageBuilder& builder_;
    Flows& flows_;
    HostProgram& program_;
    std::map<std::pair<Tile, unsigned>, Bd> bds_;
    std::map<Tile, std::uint32_t> core_controls_;
    std::set<StreamEnd> unfed_;
    std::optional<Table<Buffer>> allocated_;  // The buffers with the addresses that they will get.
    std::map<std::pair<Tile, Bytes>, BufferId> bare_addresses_;
};

}  // namespace aiestall::mlir
