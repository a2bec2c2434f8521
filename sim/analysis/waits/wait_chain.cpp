#include "sim/analysis/waits/wait_chain.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/analysis/names.h"
#include "sim/support/wording.h"

namespace aiestall {
namespace {

Wide descriptors_in(const Task& task) { return Wide{task.passes} * task.chain.size(); }

}  // namespace

WaitChain::WaitChain(const Waits& waits) : waits_(waits), image_(waits.image) {
    for (const HostId host : image_.hosts.ids()) {
        if (waits.of(AgentId::of(host)).finished_at) continue;
        std::map<AgentId, Wide> descriptors;
        for (const Step& step : image_.hosts[host].program.steps) {
            if (const auto* queue = std::get_if<step::QueueTask>(&step.action))
                descriptors[queue->channel] += descriptors_in(queue->task);
        }
        for (const auto& [channel, count] : descriptors) {
            const AgentCounters& counters = waits.of(channel);
            if (!counters.site && counters.descriptors < count) owed_tasks_[channel] = host;
        }
    }
}

Resource WaitChain::awaited(AgentId agent) const {
    if (!agent || agent.controller()) return {};
    if (const auto owed = owed_tasks_.find(agent); owed != owed_tasks_.end())
        return {Resource::Kind::orders, owed->second.index};
    const AgentCounters& counters = waits_.of(agent);
    // A channel that has ended its last descriptor may still hold words that nobody takes.
    if (counters.finished_at && counters.blocked_on.kind != Resource::Kind::room) return {};
    if (agent.channel() && !counters.site && counters.blocked_on.kind == Resource::Kind::words)
        return {};
    if (agent.junction() && image_.junctions[agent.junction()].arbiter && !counters.open_packet)
        return Resource::words_in(likeliest_input(agent.junction()));
    return counters.blocked_on;
}

// A sender that is stuck says more than one that has finished.
LinkId WaitChain::likeliest_input(JunctionId arbiter) const {
    const std::vector<LinkId> inputs = image_.junctions[arbiter].inputs;
    const auto stuck = std::ranges::find_if(
        inputs, [&](LinkId input) { return is_stuck(waits_.peers.source(input).agent); });
    return stuck != inputs.end() ? *stuck : inputs.front();
}

AgentId WaitChain::releaser_of(LockId lock, AgentId waiter) const {
    const std::vector<Peer>& releasers = waits_.peers.releasers(lock);
    if (std::ranges::all_of(releasers, [&](const Peer& peer) { return peer.agent == waiter; }))
        return {};
    return std::ranges::min(releasers, {},
                            [&](const Peer& peer) {
                                return std::tuple(peer.agent == waiter, !is_stuck(peer.agent),
                                                  static_cast<bool>(peer.agent.host()),
                                                  waits_.of(peer.agent).descriptors);
                            })
        .agent;
}

StuckWait WaitChain::wait_of(AgentId agent) const {
    const Resource resource = awaited(agent);
    AgentId target = resource.kind == Resource::Kind::lock
                         ? releaser_of(LockId{resource.index}, agent)
                         : waits_.peers.of(resource, agent).agent;
    // A switch that has nothing to pass on is not worth a mention.
    while (target.junction() && awaited(target).kind == Resource::Kind::words &&
           !waits_.of(target).open_packet)
        target = waits_.peers.writer(awaited(target).link()).agent;
    return {agent, resource, target};
}

std::string WaitChain::name(AgentId agent) const {
    const std::string whole =
        agent.junction() ? phrase_for(image_, {agent}) : name_of(image_, {agent});
    return agent.core() ? whole.substr(0, whole.find('.')) : whole;
}

const Location& WaitChain::place_of(AgentId waiter) const {
    LabelId label = waits_.of(waiter).site;
    if (!label && waiter.core())
        label = image_.kernels[image_.cores[waiter.core()].kernels[0]].label;
    if (!label && waiter.channel()) label = image_.channels[waiter.channel()].label;
    if (!label && waiter.io()) label = image_.io_ports[waiter.io()].label;
    if (!label && waiter.host()) label = image_.hosts[waiter.host()].label;
    if (!label) label = image_.flows[image_.junctions[waiter.junction()].flow].label;
    return image_.labels[label].where;
}

std::string WaitChain::subject(AgentId agent) const {
    if (agent.core() || agent.channel()) {
        const Tile tile =
            agent.core() ? image_.cores[agent.core()].tile : image_.channels[agent.channel()].tile;
        return fmt::format("{} in {}", name(agent), tile_text(tile));
    }
    if (!agent.io()) return name(agent);
    return fmt::format("{}, a port of the shim aie.tile({}, 0),", name(agent),
                       image_.io_ports[agent.io()].column.value_or(0));
}

std::string WaitChain::lock_phrase(LockId lock) const {
    return "lock " + with_line(image_, image_.locks[lock].label);
}

std::string WaitChain::fate_of(AgentId target) const {
    const AgentCounters& counters = waits_.of(target);
    if (target.core())
        return image_.cores[target.core()].loops_for_ever ? "loops for ever without a release"
                                                          : "has ended";
    if (target.host()) return "has done all that it does";
    if (counters.descriptors == 0 && counters.words == 0) return "is never started";
    return fmt::format("has ended after {} and {}", counted(counters.descriptors, "descriptor"),
                       counted(counters.words * kWordBytes, "byte"));
}

std::string WaitChain::lock_wait(const StuckWait& wait) const {
    const LockId lock{wait.resource.index};
    const LockState& state = waits_.outcome.locks[lock.index];
    const int wanted = waits_.of(wait.waiter).lock_value;
    if (wait.waiter.host())
        return "for " + image_.name(image_.locks[lock].label) + ", which never comes";
    const std::string standing =
        image_.device.lock_kind != LockKind::binary
            ? fmt::format("it needs {} and finds {}", wanted, state.value)
        : state.is_held ? "the lock is held"
                        : fmt::format("it needs the value {} and finds {}", wanted, state.value);
    const std::string releaser = wait.target ? "the release is up to " + name(wait.target)
                                 : waits_.peers.releasers(lock).empty() ? "nobody releases it"
                                                                        : "nobody else releases it";
    return fmt::format("for {}: {}, and {}", lock_phrase(lock), standing, releaser);
}

std::string WaitChain::link_wait(const StuckWait& wait) const {
    const bool sends = wait.resource.kind == Resource::Kind::room;
    const char* what =
        image_.is_cascade(image_.links[wait.resource.link()].flow) ? "cascade" : "stream";
    if (!wait.target)
        return fmt::format("on a {} that {}", what, sends ? "leads nowhere" : "nothing feeds");
    const FlowId packet = waits_.of(wait.waiter).open_packet;
    const std::string held =
        packet ? fmt::format(", and {} holds it", packet_phrase(image_, packet)) : "";
    return sends ? fmt::format("for room on its full {} to {}{}", what, name(wait.target), held)
                 : fmt::format("for data from {}{}", name(wait.target), held);
}

std::string WaitChain::describe(const StuckWait& wait) const {
    if (const LabelId site = waits_.of(wait.waiter).site;
        wait.waiter.host() && site && image_.labels[site].name == Host::kEndSite)
        return fmt::format(
            "{} has ended its sequence, but its transfer on '{}' from line {} never ends",
            name(wait.waiter), name(wait.target), place_of(wait.waiter).line);
    const std::string what = wait.resource.kind == Resource::Kind::lock ? lock_wait(wait)
                             : wait.resource.link()                     ? link_wait(wait)
                             : wait.resource.kind == Resource::Kind::orders
                                 ? "for a transfer that the host starts only later"
                                 : fmt::format("for the transfer on '{}'", name(wait.target));
    const bool has_fate = wait.target && !is_stuck(wait.target);
    return fmt::format("{} waits at line {} {}{}", subject(wait.waiter), place_of(wait.waiter).line,
                       what, has_fate ? ", which " + fate_of(wait.target) : "");
}

}  // namespace aiestall
