#pragma once

#include <systemc>

#include "models/stream/link_queue.h"

namespace aiestall {

/// Ports resolve this once, after elaboration; no virtual call is left for the cycles.
class LinkInterface : public virtual sc_core::sc_interface {
public:
    [[nodiscard]] virtual LinkQueue& queue() = 0;
};

using LinkPort = sc_core::sc_port<LinkInterface>;

template <class Interface>
using MultiPort = sc_core::sc_port<Interface, 0, sc_core::SC_ZERO_OR_MORE_BOUND>;

/// In the order in which they were bound.
[[nodiscard]] inline std::vector<LinkQueue*> queues_of(MultiPort<LinkInterface>& port) {
    std::vector<LinkQueue*> queues;
    queues.reserve(port.size());
    for (int index = 0; index < port.size(); ++index) queues.push_back(&port[index]->queue());
    return queues;
}

/// A stretch of a route, with the summed latency and depth of what it crosses; or a cascade link.
class LinkModule final : public sc_core::sc_module, public LinkInterface {
public:
    LinkModule(const sc_core::sc_module_name& name, Scheduler& scheduler, const Link& link)
        : sc_module(name), queue_(scheduler, link) {}

    [[nodiscard]] LinkQueue& queue() override { return queue_; }

private:
    LinkQueue queue_;
};

}  // namespace aiestall
