#pragma once

#include "models/clock/context.h"
#include "models/ddr/burst_window.h"
#include "models/stream/steady_flow.h"

namespace aiestall {

/// The shim DMA channel of a GMIO. It keeps `outstanding` bursts under way, and moves a stream beat
/// a cycle. A burst that is read counts until its last word has left; one that is written, from its
/// first word until the controller has answered.
class ShimDma : public Agent, private FlowPart {
public:
    ShimDma(const Context& context, IoPortId id, LinkQueue& link, NocEntry& noc);

    void request(Cycle now) override;
    Cycle commit(Cycle now) override;
    void describe(Snapshot& snapshot) override;

protected:
    /// Does what `request` decided, and returns when to go on.
    Cycle transfer(Cycle now);

    Context context_;
    const IoPort& port_;
    LinkQueue& link_;
    BurstWindow window_;
    Words early_words_;

private:
    [[nodiscard]] bool keeps_pace(unsigned words, Cycle now) const override;
    void join(SteadyFlow& flow, Cycle now) override { flow_end_.join(flow, now); }
    void leave(Cycle now) override;
    /// Counts the beats before `now` that it has slept through.
    void catch_up(Cycle now);

    void look_at_output(Cycle now);
    void move_words(Cycle now);

    FlowEnd flow_end_;
    std::optional<SteadyFlow> flow_;  // An input is its source.
    unsigned gathered_ = 0;           // Bytes of the burst that an output is filling.
    // What this cycle's request phase decided.
    unsigned words_ = 0;
    Resource blocker_;
    Cycle retry_at_ = kNever;
};

}  // namespace aiestall
