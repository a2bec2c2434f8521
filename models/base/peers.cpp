#include "models/base/peers.h"

namespace aiestall {
namespace {

Peer channel_peer(const Image& image, AgentId id) {
    return {id, {}, id.channel() ? image.channels[id.channel()].port : LabelId{}};
}

}  // namespace

Peers::Peers(const Image& image)
    : image_(image),
      acquirers_(image.locks.size()),
      releasers_(image.locks.size()),
      writers_(image.links.size()),
      readers_(image.links.size()) {
    for (const CoreId id : image.cores.ids()) add_program(image.cores[id].program, AgentId::of(id));
    for (const HostId id : image.hosts.ids()) add_program(image.hosts[id].program, AgentId::of(id));
    for (const ChannelId id : image.channels.ids()) {
        const Channel& channel = image.channels[id];
        const Peer peer = channel_peer(image, AgentId::of(id));
        for (const Task& task : channel.tasks) add_task(task, peer);
        const bool sends = channel.direction == Channel::Direction::mm2s;
        (sends ? writers_ : readers_)[channel.link.index] = peer;
        if (channel.fifo) (sends ? readers_ : writers_)[channel.fifo.index] = peer;
    }
    for (const StreamPort& port : image.stream_ports) {
        (port.is_output ? writers_ : readers_)[port.link.index] = {
            AgentId::of(image.kernels[port.kernel].core), port.kernel, port.label};
    }
    for (const JunctionId id : image.junctions.ids()) {
        for (const LinkId input : image.junctions[id].inputs)
            readers_[input.index] = {AgentId::of(id)};
        for (const LinkId branch : image.junctions[id].outputs)
            writers_[branch.index] = {AgentId::of(id)};
    }
    for (const IoPortId id : image.io_ports.ids()) {
        const IoPort& io = image.io_ports[id];
        if (io.link) (io.is_input ? writers_ : readers_)[io.link.index] = {AgentId::of(id)};
        for (const Task& task : io.tasks) add_task(task, {AgentId::of(id)});
    }
    for (const Flow& flow : image.flows)
        flow_ends_.emplace_back(peer_at(flow.source),
                                flow.sinks.empty() ? Peer{} : peer_at(flow.sinks.front()));
}

Peer Peers::peer_at(const Endpoint& end) const {
    if (!end.port) return channel_peer(image_, end.agent);
    return {end.agent, image_.stream_ports[end.port].kernel, image_.stream_ports[end.port].label};
}

void Peers::add_program(const MainProgram& program, AgentId agent) {
    for (const Step& step : program.steps) {
        const auto add = [&](std::vector<std::vector<Peer>>& users, const LockUse& use) {
            const LabelId port = use.ring ? program.rings[use.ring].port : LabelId{};
            for (const LockId lock : use.locks) {
                users[lock.index].push_back({agent, step.kernel, port});
            }
        };
        if (const auto* acquire = std::get_if<step::Acquire>(&step.action)) {
            add(acquirers_, acquire->use);
        } else if (const auto* release = std::get_if<step::Release>(&step.action)) {
            add(releasers_, release->use);
        } else if (const auto* set = std::get_if<step::SetLock>(&step.action)) {
            add(releasers_, {{set->action.lock}});
        } else if (const auto* queue = std::get_if<step::QueueTask>(&step.action)) {
            add_task(queue->task, channel_peer(image_, queue->channel));
        } else if (const auto* call = std::get_if<step::Call>(&step.action)) {
            for (const Binding& binding : call->ports) {
                if (binding.acquire) add(acquirers_, *binding.acquire);
                if (binding.release) add(releasers_, *binding.release);
            }
        }
    }
}

void Peers::add_task(const Task& task, const Peer& channel) {
    for (const Descriptor& descriptor : task.chain) {
        if (descriptor.acquire) acquirers_[descriptor.acquire->lock.index].push_back(channel);
        for (const LockAction& release : descriptor.releases)
            releasers_[release.lock.index].push_back(channel);
    }
}

bool Peers::is_relay(AgentId agent) const {
    if (agent.junction()) return !image_.junctions[agent.junction()].arbiter;
    return agent.channel() && image_.channels[agent.channel()].fifo;
}

const Peer& Peers::source(LinkId link) const {
    const AgentId agent = writer(link).agent;
    if (!is_relay(agent))
        return agent.junction() ? flow_ends_[image_.links[link].flow.index].first : writer(link);
    if (agent.junction()) return source(image_.junctions[agent.junction()].inputs.front());
    const Channel& channel = image_.channels[agent.channel()];
    return source(link == channel.link ? channel.fifo : channel.link);
}

const Peer& Peers::destination(LinkId link,
                               const std::function<LinkId(JunctionId)>& branch_of) const {
    const AgentId agent = reader(link).agent;
    if (!is_relay(agent))
        return agent.junction() ? flow_ends_[image_.links[link].flow.index].second : reader(link);
    if (agent.junction()) return destination(branch_of(agent.junction()), branch_of);
    const Channel& channel = image_.channels[agent.channel()];
    return destination(link == channel.link ? channel.fifo : channel.link, branch_of);
}

Peer Peers::of(Resource resource, AgentId waiter) const {
    switch (resource.kind) {
    case Resource::Kind::words: return writer(resource.link());
    case Resource::Kind::room: return reader(resource.link());
    case Resource::Kind::tasks: return channel_peer(image_, AgentId::of(ChannelId{resource.index}));
    case Resource::Kind::transfers: return {AgentId::of(IoPortId{resource.index})};
    case Resource::Kind::orders: return {AgentId::of(HostId{resource.index})};
    case Resource::Kind::ddr: return {AgentId::of(ControllerId{resource.index})};
    case Resource::Kind::lock: break;
    default: return {};
    }
    const std::vector<Peer>& releasers = releasers_[resource.index];
    const auto other =
        std::ranges::find_if(releasers, [&](const Peer& peer) { return peer.agent != waiter; });
    if (other != releasers.end()) return *other;
    return releasers.empty() ? Peer{} : releasers.front();
}

Peer Peers::role(Resource resource, AgentId waiter) const {
    if (resource.kind == Resource::Kind::words) return reader(resource.link());
    if (resource.kind == Resource::Kind::room) return writer(resource.link());
    if (resource.kind == Resource::Kind::lock) {
        for (const Peer& peer : acquirers_[resource.index]) {
            if (peer.agent == waiter) return peer;
        }
    }
    return {waiter};
}

}  // namespace aiestall
