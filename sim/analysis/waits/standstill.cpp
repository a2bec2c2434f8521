#include "sim/analysis/waits/standstill.h"

#include "sim/analysis/names.h"

namespace aiestall {

Standstill::Standstill(const WaitGraph& waits) : waits_(waits), image_(waits.image) {
    for (const HostId host : image_.hosts.ids()) {
        if (waits.of(AgentId::of(host)).finished_at) continue;
        std::map<AgentId, Wide> descriptors;
        for (const Step& step : image_.hosts[host].program.steps) {
            if (const auto* queue = std::get_if<step::QueueTask>(&step.action))
                descriptors[queue->channel] += Wide{queue->task.passes} * queue->task.chain.size();
        }
        for (const auto& [channel, count] : descriptors) {
            const AgentCounters& counters = waits.of(channel);
            if (!counters.site && counters.descriptors < count) owed_tasks_[channel] = host;
        }
    }
}

Resource Standstill::awaited(AgentId agent) const {
    if (!agent || agent.controller()) return {};
    if (const auto owed = owed_tasks_.find(agent); owed != owed_tasks_.end())
        return {Resource::Kind::orders, owed->second.index};
    const AgentCounters& counters = waits_.of(agent);
    if (agent.host()) return counters.blocked_on;
    // A channel that has ended its last descriptor may still hold words that nobody takes.
    if (counters.finished_at && counters.blocked_on.kind != Resource::Kind::room) return {};
    const bool has_no_task = agent.channel() && is_explicit(image_, agent) && !counters.site;
    if (has_no_task && counters.blocked_on.kind == Resource::Kind::words) return {};
    if (!agent.junction() || !image_.junctions[agent.junction()].arbiter || counters.open_packet)
        return counters.blocked_on;
    // An idle arbiter waits for all its inputs. A sender that is stuck says more than one that has
    // finished.
    const std::vector<LinkId>& inputs = image_.junctions[agent.junction()].inputs;
    const auto stuck = std::ranges::find_if(
        inputs, [&](LinkId input) { return is_stuck(waits_.peers.source(input).agent); });
    return Resource::words_in(stuck != inputs.end() ? *stuck : inputs.front());
}

bool Standstill::will_write(HostId host, LockId lock) const {
    const std::vector<Step>& steps = image_.hosts[host].program.steps;
    const auto from = std::ranges::find(steps, waits_.of(AgentId::of(host)).site, &Step::site);
    return std::any_of(
        from == steps.end() ? steps.begin() : from, steps.end(), [&](const Step& step) {
            const auto* set = std::get_if<step::SetLock>(&step.action);
            return set != nullptr ? set->action.lock == lock
                                  : std::holds_alternative<step::Release>(step.action);
        });
}

Peer Standstill::target_of(Resource resource, AgentId waiter) const {
    if (resource.kind != Resource::Kind::lock) return waits_.peers.of(resource, waiter);
    std::vector<Peer> releasers = waits_.peers.releasers(LockId{resource.index});
    std::erase_if(releasers, [&](const Peer& peer) {
        return peer.agent.host() && is_stuck(peer.agent) &&
               !will_write(peer.agent.host(), LockId{resource.index});
    });
    if (releasers.empty()) return {};
    const Peer likeliest = std::ranges::min(releasers, {}, [&](const Peer& peer) {
        const AgentCounters& counters = waits_.of(peer.agent);
        return std::tuple(peer.agent == waiter, !is_stuck(peer.agent),
                          static_cast<bool>(peer.agent.host()), counters.descriptors,
                          counters.lock_stall_cycles);
    });
    // Where lowering has put two kernels on a core, one can wait for the other.
    return likeliest.agent == waiter && is_explicit(image_, waiter) ? Peer{} : likeliest;
}

bool Standstill::is_passed_through(AgentId agent) const {
    if (!is_stuck(agent)) return false;
    if (!is_explicit(image_, agent)) return !waits_.is_principal(agent);
    // A switch that has nothing to pass on is not worth a mention.
    return agent.junction() && awaited(agent).kind == Resource::Kind::words &&
           !waits_.of(agent).open_packet;
}

Blockage Standstill::wait_of(AgentId agent) const {
    std::vector<Resource> way{awaited(agent)};
    Blockage wait{.waiter = waits_.peers.role(way.front(), agent),
                  .resource = way.front(),
                  .target = target_of(way.front(), agent)};
    while (is_passed_through(wait.target.agent) && way.size() <= waits_.outcome.agents.size())
        wait.target = target_of(way.emplace_back(awaited(wait.target.agent)), wait.target.agent);
    wait.is_target_stuck = is_stuck(wait.target.agent);
    const AgentCounters& counters = waits_.of(agent);
    wait.where =
        explicit_place(counters.site ? image_.labels[counters.site] : label_of(image_, agent));
    if (wait.resource.kind == Resource::Kind::lock) {
        const LockId lock{wait.resource.index};
        wait.has_releaser = !waits_.peers.releasers(lock).empty();
        wait.queue = queue_of(image_, lock);
        // A binary lock is acquired with 0 for its room, and with 1 for its data.
        wait.wants_room = wait.queue && (image_.device.lock_kind == LockKind::binary
                                             ? counters.lock_value == 0
                                             : std::ranges::count(
                                                   image_.queue(wait.queue).empty_locks, lock) > 0);
        if (wait.queue && image_.connections[wait.queue.connection].unit == Connection::Unit::words)
            wait.queue = {};
    }
    if (wait.where.file) way.resize(1);
    add_links(way, wait);
    return wait;
}

void Standstill::add_links(const std::vector<Resource>& way, Blockage& wait) const {
    wait.is_full = std::ranges::count(way, Resource::Kind::room, &Resource::kind) > 0;
    for (const Resource resource : way) {
        if (resource.kind != (wait.is_full ? Resource::Kind::room : Resource::Kind::words))
            continue;
        wait.last_link = resource.link();
        wait.words += waits_.outcome.link_words[wait.last_link.index];
        wait.depth += image_.links[wait.last_link].depth;
        wait.is_multicast = wait.is_multicast ||
                            (wait.is_full && waits_.peers.writer(wait.last_link).agent.junction());
    }
    if (!wait.last_link) return;
    const Flow& flow = image_.flows[image_.links[wait.last_link].flow];
    wait.receiver = waits_.peers.reader(wait.last_link);
    wait.net = flow.label;
    for (const Endpoint& sink : flow.sinks) {
        if (sink.agent == wait.receiver.agent && sink.net) wait.net = sink.net;
    }
    wait.queue = queue_of(image_, wait.last_link);
    wait.wants_room = wait.is_full;
}

}  // namespace aiestall
