#pragma once

#include <vector>

#include "models/clock/context.h"
#include "models/stream/link_queue.h"

namespace aiestall {

/// The crossbar of a switch, where one input feeds several outputs. One full branch stops them all
/// (AM020, "AXI4-Stream Interconnect").
class MulticastAgent final : public Agent {
public:
    MulticastAgent(const Context& context, JunctionId id, LinkQueue& input,
                   std::vector<LinkQueue*> outputs);

    void request(Cycle now) override;
    Cycle commit(Cycle now) override;

private:
    LinkQueue& input_;
    std::vector<LinkQueue*> outputs_;
    const Junction& junction_;
    Probe* probe_;
    unsigned rate_;
    // What this cycle's request phase decided.
    unsigned words_ = 0;
    Resource blocker_;
    Cycle retry_at_ = kNever;
};

}  // namespace aiestall
