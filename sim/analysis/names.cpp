#include "sim/analysis/names.h"

namespace aiestall {

std::string name_of(const Image& image, const Peer& peer) {
    if (peer.kernel) return image.name(peer.kernel);
    if (const ControllerId id = peer.agent.controller()) return image.device.controllers[id].name;
    if (const ChannelId id = peer.agent.channel()) {
        const Label& port = image.labels[image.channels[id].port];
        if (port.is_explicit) return port.name;
        if (!image.channels[id].tile.is_compute()) return port.owner;
    }
    return peer.agent ? label_of(image, peer.agent).name : "";
}

const Label& label_of(const Image& image, AgentId agent) {
    if (const CoreId core = agent.core())
        return image.labels[image.kernels[image.cores[core].kernels.front()].label];
    if (const ChannelId channel = agent.channel())
        return image.labels[image.channels[channel].label];
    if (const IoPortId io = agent.io()) return image.labels[image.io_ports[io].label];
    if (const HostId host = agent.host()) return image.labels[image.hosts[host].label];
    return image.labels[image.flows[image.junctions[agent.junction()].flow].label];
}

std::string port_name(const Image& image, const Peer& peer) {
    return peer.port ? image.name(peer.port) : name_of(image, peer);
}

std::string channel_name(const Channel& channel) {
    return (channel.direction == Channel::Direction::s2mm ? "S2MM" : "MM2S") +
           std::to_string(channel.number);
}

std::string party_name(const Image& image, RegionId id) {
    const Region& region = image.regions[id];
    if (region.kind == Region::Kind::data)
        return image.sets[image.buffers[region.buffer].set].kind == BufferSet::Kind::system
                   ? image.name(region.label)
                   : image.name(region.buffer);
    if (region.kind == Region::Kind::variable) return "static " + image.name(region.label);
    return image.labels[region.label].owner + "'s stack";
}

}  // namespace aiestall
