#include "sim/analysis/waits/wait_graph.h"

#include <algorithm>

namespace aiestall {

Cycle pauses_of(const Host& host) {
    Cycle cycles = 0;
    for (const Step& step : host.program.steps) {
        const auto* delay = std::get_if<step::Delay>(&step.action);
        if (delay != nullptr && delay->is_pause) cycles += delay->cycles;
    }
    return cycles;
}

Peer WaitGraph::peer_of(Resource resource, AgentId waiter) const {
    if (resource.kind != Resource::Kind::lock || !waiter.channel() || !is_principal(waiter))
        return peers.of(resource, waiter);
    const std::vector<Peer>& ports = peers.releasers(LockId{resource.index});
    if (ports.empty()) return {};
    return std::ranges::min(ports, {}, [&](const Peer& port) {
        const AgentCounters& counters = of(port.agent);
        return std::pair(outcome.status == Status::deadlock ? counters.descriptors : 0,
                         counters.lock_stall_cycles);
    });
}

PeerWait WaitGraph::longest_wait(AgentId agent) const {
    std::vector<Wait> waits = of(agent).waits;
    std::ranges::stable_sort(waits, std::greater{}, &Wait::cycles);
    std::map<AgentId, PeerWait> sums;
    PeerWait largest;
    for (const Wait& wait : waits) {
        const Peer peer = peer_of(wait.resource, agent);
        PeerWait& sum = sums.try_emplace(peer.agent, PeerWait{peer, wait.resource}).first->second;
        sum.cycles += wait.cycles;
        if (sum.cycles > largest.cycles) largest = sum;
    }
    return largest;
}

Cycle WaitGraph::cycles_waited(AgentId waiter, AgentId peer) const {
    Cycle cycles = 0;
    for (const Wait& wait : of(waiter).waits)
        cycles += peer_of(wait.resource, waiter).agent == peer ? wait.cycles : 0;
    return cycles;
}

double WaitGraph::busy_cycles(AgentId agent) const {
    const AgentCounters& counters = of(agent);
    // A host may leave a channel idle between tasks, so only its words count.
    if (agent.channel() && !image.channels[agent.channel()].needed_words)
        return static_cast<double>(counters.words) / image.device.stream_words();
    Cycle cycles = std::min(counters.finished_at.value_or(outcome.cycles), outcome.cycles);
    for (const Wait& wait : counters.waits) cycles -= std::min(cycles, wait.cycles);
    if (agent.io())
        cycles -=
            std::min(cycles, image.device.clock.cycles_in(image.io_ports[agent.io()].ddr.start_ps));
    if (agent.host()) cycles -= std::min(cycles, pauses_of(image.hosts[agent.host()]));
    if (agent.core()) {
        // A core that rests after a wide transfer is held by its stream's rate, not by its work.
        cycles = 0;
        for (const KernelId kernel : image.cores[agent.core()].kernels)
            cycles += outcome.kernels[kernel.index].own_cycles();
    }
    std::optional<Words> needed;
    if (agent.channel()) needed = image.channels[agent.channel()].needed_words;
    if (agent.io()) needed = image.io_ports[agent.io()].needed_words;
    if (!needed || *needed >= counters.words) return static_cast<double>(cycles);
    return static_cast<double>(cycles) * static_cast<double>(*needed) /
           static_cast<double>(counters.words);
}

CoreState WaitGraph::state_of(Resource resource) const {
    if (!resource.link()) return CoreState::lock;
    return image.is_cascade(image.links[resource.link()].flow) ? CoreState::cascade
                                                               : CoreState::stream;
}

bool WaitGraph::is_principal(AgentId agent) const {
    return agent.channel() ? !image.channels[agent.channel()].tile.is_compute() : !agent.junction();
}

template <class Test>
static QueueId find_queue(const Image& image, const Test& test) {
    for (const Id<Connection> id : image.connections.ids()) {
        const std::vector<Connection::Queue>& queues = image.connections[id].queues;
        if (const auto found = std::ranges::find_if(queues, test); found != queues.end())
            return {id, static_cast<std::size_t>(found - queues.begin())};
    }
    return {};
}

QueueId queue_of(const Image& image, LockId lock) {
    return find_queue(image, [&](const Connection::Queue& queue) {
        return std::ranges::count(queue.empty_locks, lock) +
                   std::ranges::count(queue.full_locks, lock) >
               0;
    });
}

QueueId queue_of(const Image& image, LinkId link) {
    return find_queue(image, [&](const Connection::Queue& queue) { return queue.link == link; });
}

}  // namespace aiestall
