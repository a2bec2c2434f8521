#pragma once

#include <vector>

#include "models/clock/context.h"
#include "models/stream/steady_flow.h"

namespace aiestall {

/// The crossbar of a switch, where one input feeds several outputs. One full branch stops them all
/// (AM020, "AXI4-Stream Interconnect").
class MulticastAgent final : public Agent, private FlowPart {
public:
    MulticastAgent(const Context& context, JunctionId id, LinkQueue& input,
                   std::vector<LinkQueue*> outputs);

    void request(Cycle now) override;
    Cycle commit(Cycle now) override;

private:
    [[nodiscard]] std::span<LinkQueue* const> branches() const override { return outputs_; }
    [[nodiscard]] bool keeps_pace(unsigned /*words*/, Cycle /*now*/) const override {
        return !waiting_for();
    }
    void join(SteadyFlow& /*flow*/, Cycle now) override { in_flow_since_ = now; }
    void leave(Cycle now) override;

    Cycle in_flow_since_ = kNever;
    LinkQueue& input_;
    std::vector<LinkQueue*> outputs_;
    const Junction& junction_;
    Scheduler& scheduler_;
    Probe* probe_;
    unsigned rate_;
    // What this cycle's request phase decided.
    unsigned words_ = 0;
    Resource blocker_;
    Cycle retry_at_ = kNever;
};

}  // namespace aiestall
