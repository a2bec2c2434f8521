#pragma once

#include <optional>

#include "models/stream/fork_agent.h"
#include "models/stream/link_module.h"

namespace aiestall {

/// The part of a stream switch that decides anything. A route that only crosses a switch needs no
/// module there: its link has the switch's latency and depth. A packet arbiter would be a sibling
/// of this, with several inputs.
class ForkModule final : public sc_core::sc_module {
public:
    LinkPort input{"input"};
    MultiPort<LinkInterface> outputs{"outputs"};

    ForkModule(const sc_core::sc_module_name& name, const Context& context, ForkId id)
        : sc_module(name), context_(context), id_(id) {}

private:
    void end_of_elaboration() override {
        agent_.emplace(context_, id_, input->queue(), queues_of(outputs));
    }

    Context context_;
    ForkId id_;
    std::optional<ForkAgent> agent_;
};

}  // namespace aiestall
