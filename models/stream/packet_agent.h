#pragma once

#include <optional>
#include <vector>

#include "models/clock/context.h"
#include "models/stream/link_queue.h"

namespace aiestall {

/// An arbiter of a stream switch. It takes its inputs in turn, routes each packet by its header,
/// and is held until the packet's last word (AM020, "AXI4-Stream Interconnect"). That a grant costs
/// a cycle is assumed.
class PacketAgent final : public Agent {
public:
    PacketAgent(const Context& context, JunctionId id, std::vector<LinkQueue*> inputs,
                std::vector<LinkQueue*> outputs);

    void request(Cycle now) override;
    Cycle commit(Cycle now) override;
    void close(Cycle end) override;
    void describe(Snapshot& snapshot) override;

private:
    void look_at_packet(Cycle now);
    void grant(std::size_t input);
    void pass_words(Cycle now);
    /// From `now` on `flow`, if any, keeps other packets waiting.
    void note_hold(FlowId flow, Cycle now);

    const Image& image_;
    const Junction& junction_;

    std::vector<LinkQueue*> inputs_;
    std::vector<LinkQueue*> outputs_;
    unsigned rate_;

    std::size_t served_last_;
    FlowId packet_;  // The one that holds the arbiter; it comes from `served_last_`.
    std::uint32_t route_ = 0;
    std::uint32_t header_drops_ = 0;  // While the next word is a header: the outputs that skip it.
    FlowId holding_up_;
    Cycle holding_up_since_ = 0;

    // What this cycle's request phase decided.
    std::optional<std::size_t> next_in_turn_;
    unsigned words_ = 0;
    Resource blocker_;
    Cycle retry_at_ = kNever;
};

}  // namespace aiestall
