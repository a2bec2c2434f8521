#pragma once

#include <functional>
#include <vector>

#include "models/base/image.h"

namespace aiestall {

/// An agent in one of its roles.
struct Peer {
    AgentId agent;
    KernelId kernel;  ///< On a core, the kernel on whose behalf it acts.
    LabelId port;     ///< The port through which it uses the resource, if it has one.

    auto operator<=>(const Peer&) const = default;
};

/// Who is at the other end of each lock and link of an Image.
class Peers {
public:
    explicit Peers(const Image& image);

    /// The agent that can end `waiter`'s wait for `resource`; none if nobody can.
    [[nodiscard]] Peer of(Resource resource, AgentId waiter) const;
    /// `waiter` itself, in the role in which it waits for `resource`.
    [[nodiscard]] Peer role(Resource resource, AgentId waiter) const;

    [[nodiscard]] const std::vector<Peer>& releasers(LockId lock) const {
        return releasers_[lock.index];
    }
    /// Whether `agent` only passes words on: a multicast's junction, or a channel of a DMA FIFO.
    [[nodiscard]] bool is_relay(AgentId agent) const;
    /// The end of the net where the words in `link` come from.
    [[nodiscard]] const Peer& source(LinkId link) const;
    /// The end where they go. At each junction `branch_of` says which way to take.
    [[nodiscard]] const Peer& destination(LinkId link,
                                          const std::function<LinkId(JunctionId)>& branch_of) const;
    [[nodiscard]] const Peer& writer(LinkId link) const { return writers_[link.index]; }
    [[nodiscard]] const Peer& reader(LinkId link) const { return readers_[link.index]; }

private:
    void add_program(const MainProgram& program, AgentId agent);
    void add_task(const Task& task, const Peer& channel);
    [[nodiscard]] Peer peer_at(const Endpoint& end) const;

    const Image& image_;
    std::vector<std::vector<Peer>> acquirers_;
    std::vector<std::vector<Peer>> releasers_;
    std::vector<Peer> writers_;
    std::vector<Peer> readers_;
    std::vector<std::pair<Peer, Peer>> flow_ends_;  // Each flow's source and first sink.
};

}  // namespace aiestall
