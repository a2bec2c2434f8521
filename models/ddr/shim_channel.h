#pragma once

#include "models/ddr/shim_dma.h"
#include "models/tile/core/reach.h"
#include "models/tile/task_queue.h"

namespace aiestall {

/// A shim DMA channel that follows descriptors, one at a time. A read ends when its last word has
/// entered the stream, and a write when the controller has answered.
class ShimChannel final : public ShimDma {
public:
    ShimChannel(const Context& context, IoPortId id, Reach reach, LinkQueue& link, NocEntry& noc);

    void request(Cycle now) override;
    void lock_won(Cycle now) override;
    Cycle commit(Cycle now) override;
    void close(Cycle end) override;
    void describe(Snapshot& snapshot) override;

    [[nodiscard]] TaskQueue& tasks() { return tasks_; }

private:
    enum class Stage : std::uint8_t { idle, setup, lock, starting, moving };

    Cycle start_transfer(Cycle now);
    void end_descriptor(Cycle now);

    Reach reach_;
    TaskQueue tasks_;
    Stage stage_ = Stage::idle;
    Cycle idle_since_ = 0;
    Cycle setup_ends_ = 0;
    LockHandle lock_;
    bool header_is_blocked_ = false;
};

}  // namespace aiestall
