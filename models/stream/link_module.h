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

/// A stretch of a route, with the summed latency and depth of what it crosses.
class LinkModule final : public sc_core::sc_module, public LinkInterface {
public:
    LinkModule(const sc_core::sc_module_name& name, Scheduler& scheduler, const Link& link)
        : sc_module(name), queue_(scheduler, link) {}

    [[nodiscard]] LinkQueue& queue() override { return queue_; }

private:
    LinkQueue queue_;
};

}  // namespace aiestall
