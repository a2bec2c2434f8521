#pragma once

#include "models/base/peers.h"
#include "sim/engine/outcome.h"

namespace aiestall {

/// All of an agent's waits for one peer.
struct PeerWait {
    Peer peer;
    Resource resource;  ///< The one of them that took longest.
    Cycle cycles = 0;
};

/// Who waited for whom in a run, and for how long. It reads counters, never stall records.
class WaitGraph {
public:
    WaitGraph(const Image& of_image, const Outcome& of_outcome)
        : image(of_image), outcome(of_outcome), peers(of_image) {}

    /// Of several ports of a shared buffer, the one that is furthest behind.
    [[nodiscard]] Peer peer_of(Resource resource, AgentId waiter) const;
    /// No peer if it never waited.
    [[nodiscard]] PeerWait longest_wait(AgentId agent) const;
    [[nodiscard]] Cycle cycles_waited(AgentId waiter, AgentId peer) const;
    /// The cycles in which it worked on what the run needed.
    [[nodiscard]] double busy_cycles(AgentId agent) const;
    /// As what a core's wait for `resource` counts.
    [[nodiscard]] CoreState state_of(Resource resource) const;
    [[nodiscard]] const AgentCounters& of(AgentId agent) const { return outcome.agents.at(agent); }
    /// False for junctions and for the DMA of compute tiles, which only serve others.
    [[nodiscard]] bool is_principal(AgentId agent) const;

    const Image& image;
    const Outcome& outcome;
    const Peers peers;
};

/// The queue that `lock` guards, or that `link` ends; none if there is none.
[[nodiscard]] QueueId queue_of(const Image& image, LockId lock);
[[nodiscard]] QueueId queue_of(const Image& image, LinkId link);

/// The cycles between the runs of its program, in which it does no work.
[[nodiscard]] Cycle pauses_of(const Host& host);

}  // namespace aiestall
