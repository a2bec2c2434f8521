#pragma once

#include <optional>

#include "models/stream/link_module.h"
#include "models/stream/multicast_agent.h"
#include "models/stream/packet_agent.h"

namespace aiestall {

/// The part of a stream switch that decides anything. A route that only crosses a switch needs no
/// module there: its link has the switch's latency and depth. This is a multicast's junction, or
/// a packet arbiter.
class JunctionModule final : public sc_core::sc_module {
public:
    MultiPort<LinkInterface> inputs{"inputs"};
    MultiPort<LinkInterface> outputs{"outputs"};

    JunctionModule(const sc_core::sc_module_name& name, const Context& context, JunctionId id)
        : sc_module(name), context_(context), id_(id) {}

private:
    void end_of_elaboration() override {
        if (context_.image.junctions[id_].arbiter) {
            agent_ =
                std::make_unique<PacketAgent>(context_, id_, queues_of(inputs), queues_of(outputs));
        } else {
            agent_ = std::make_unique<MulticastAgent>(context_, id_, inputs->queue(),
                                                      queues_of(outputs));
        }
    }

    Context context_;
    JunctionId id_;
    std::unique_ptr<Agent> agent_;
};

}  // namespace aiestall
