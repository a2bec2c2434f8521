#pragma once

#include "sim/input/mlir/export/lowering.h"
#include "sim/input/mlir/syntax/mlir_file.h"

namespace aiestall::mlir {

/// Spells out what object FIFOs are lowered to, in the syntax of the file's version of mlir-aie.
class FifoText {
public:
    /// `tiles` has the SSA name of every tile that the FIFOs use.
    FifoText(const Lowering& lowering, const Image& image, const std::map<Tile, std::string>& tiles)
        : lowering_(lowering), image_(image), tiles_(tiles) {}

    /// The buffers, locks, flows, shim allocations and DMA programs.
    [[nodiscard]] std::string declarations();
    /// Replaces the acquires and releases of a core with locks. Two counters for each FIFO keep
    /// track of how many objects the core holds, and of which buffer is the oldest.
    void lower_core(const Op& core, Tile tile, std::vector<MlirFile::Replacement>& replacements);

private:
    [[nodiscard]] static std::string name_of(BufferId buffer);
    [[nodiscard]] static std::string name_of(LockId lock);
    [[nodiscard]] std::string new_name();
    [[nodiscard]] std::string use_lock(LockId lock, const char* action, std::int64_t count,
                                       const std::string& indent);
    [[nodiscard]] std::string buffers_of(const LoweredFifos::Pool& pool);
    [[nodiscard]] std::string descriptor(const LoweredFifos::Bd& bd);
    [[nodiscard]] std::string dma_program(Tile tile,
                                          const std::vector<const LoweredFifos::Chain*>& chains);
    [[nodiscard]] std::string acquire(std::uint32_t end, std::int64_t count,
                                      const std::string& turn);
    [[nodiscard]] std::string release(std::uint32_t end, std::int64_t count);
    /// `count` of the objects that are held, from the one at `first` on.
    [[nodiscard]] std::string objects(const Op& op, std::uint32_t end, const std::string& turn,
                                      std::int64_t first, std::size_t count) const;

    const Lowering& lowering_;
    const Image& image_;
    const std::map<Tile, std::string>& tiles_;
    std::map<BufferId, std::string> types_;
    std::size_t names_ = 0;
};

}  // namespace aiestall::mlir
