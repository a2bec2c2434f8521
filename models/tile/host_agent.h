#pragma once

#include <map>

#include "models/tile/core/core_agent.h"
#include "models/tile/core/sequencer.h"
#include "models/tile/dma_agent.h"

namespace aiestall {

/// A thread of the host program. Each step takes a cycle unless it waits; none asks for a bank.
class HostAgent final : public Agent {
public:
    using Channels = std::map<AgentId, TaskQueue*>;
    using Cores = std::map<CoreId, CoreAgent*>;

    HostAgent(const Context& context, HostId id, Reach reach, Channels channels, Cores cores);

    void request(Cycle now) override;
    void lock_won(Cycle now) override;
    Cycle commit(Cycle now) override;
    void close(Cycle end) override;
    void describe(Snapshot& snapshot) override;

private:
    void carry_out(Cycle now);
    Cycle next_step(Cycle start);

    Context context_;
    const Host& host_;
    Reach reach_;
    Channels channels_;
    Cores cores_;
    Sequencer sequencer_;
    const Step* step_ = nullptr;
    Cycle step_ends_ = 0;  // The first cycle in which the step can complete.
    Resource blocker_;
    LockHandle lock_;
};

}  // namespace aiestall
