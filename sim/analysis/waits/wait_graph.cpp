#include "sim/analysis/waits/wait_graph.h"

#include <algorithm>

namespace aiestall {

Peer Waits::peer_of(Resource resource, AgentId waiter) const {
    if (resource.kind != Resource::Kind::lock || !waiter.channel() || !is_principal(waiter) ||
        image.is_handwritten)
        return peers.of(resource, waiter);
    const std::vector<Peer>& ports = peers.releasers(LockId{resource.index});
    if (ports.empty()) return {};
    return std::ranges::min(ports, {}, [&](const Peer& port) {
        const AgentCounters& counters = of(port.agent);
        return std::pair(outcome.status == Status::deadlock ? counters.descriptors : 0,
                         counters.lock_stall_cycles);
    });
}

Waits::PeerWait Waits::longest_wait(AgentId agent) const {
    std::vector<Wait> waits = of(agent).waits;
    std::ranges::stable_sort(waits, std::greater{}, &Wait::cycles);
    std::map<AgentId, PeerWait> debts;
    PeerWait largest;
    for (const Wait& wait : waits) {
        const Peer peer = peer_of(wait.resource, agent);
        PeerWait& debt = debts.try_emplace(peer.agent, PeerWait{peer, wait.resource}).first->second;
        debt.cycles += wait.cycles;
        if (debt.cycles > largest.cycles) largest = debt;
    }
    return largest;
}

double Waits::busy_cycles(AgentId agent) const {
    const AgentCounters& counters = of(agent);
    // A host may leave a channel idle between tasks, so only its words count.
    if (agent.channel() && image.is_handwritten)
        return static_cast<double>(counters.words) / image.device.stream_words();
    Cycle cycles = std::min(counters.finished_at.value_or(outcome.cycles), outcome.cycles);
    for (const Wait& wait : counters.waits) cycles -= std::min(cycles, wait.cycles);
    if (agent.io())
        cycles -=
            std::min(cycles, image.device.clock.cycles_in(image.io_ports[agent.io()].ddr.start_ps));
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

CoreState Waits::state_of(Resource resource) const {
    if (!resource.link()) return CoreState::lock;
    return image.is_cascade(image.links[resource.link()].flow) ? CoreState::cascade
                                                               : CoreState::stream;
}

bool Waits::is_principal(AgentId agent) const {
    return agent.channel() ? !image.channels[agent.channel()].tile.is_compute() : !agent.junction();
}

// An iteration ends when the last core, and the last output, is through with it.
std::optional<double> period_of(const Image& image, const Outcome& outcome) {
    Cycle middle = 0;
    Cycle last = 0;
    const IterationMarks* slowest = nullptr;
    for (const auto& [agent, counters] : outcome.agents) {
        const IterationMarks& marks = counters.iterations;
        middle = std::max(middle, marks.middle);
        last = std::max(last, marks.latest);
        if (agent.core() && (slowest == nullptr || marks.count < slowest->count)) slowest = &marks;
    }
    if (outcome.status != Status::finished) {
        if (slowest == nullptr || slowest->count < 2) return {};
        return static_cast<double>(slowest->latest - slowest->first) /
               static_cast<double>(slowest->count - 1);
    }
    if (image.iterations == 1 || image.cores.empty()) return static_cast<double>(outcome.cycles);
    return static_cast<double>(last - middle) /
           static_cast<double>(image.iterations - image.middle_iteration());
}

}  // namespace aiestall
