#include "sim/analysis/names.h"

#include "sim/support/wording.h"

#include <fmt/format.h>

#include <cmath>

namespace aiestall {

std::string name_of(const Image& image, const Peer& peer) {
    if (const CoreId core = peer.agent.core())
        return image.name(peer.kernel ? peer.kernel : image.cores[core].kernels.front());
    if (const ChannelId id = peer.agent.channel()) {
        const Channel& channel = image.channels[id];
        if (image.is_handwritten) return image.name(channel.port);
        return channel.tile.is_compute() ? image.name(channel.label)
                                         : image.labels[channel.port].owner;
    }
    if (const ControllerId id = peer.agent.controller()) return image.device.controllers[id].name;
    if (const JunctionId junction = peer.agent.junction())
        return image.name(image.flows[image.junctions[junction].flow].label);
    if (const IoPortId io = peer.agent.io()) return image.name(image.io_ports[io].label);
    if (const HostId host = peer.agent.host()) return image.name(image.hosts[host].label);
    return {};
}

std::string phrase_for(const Image& image, const Peer& peer) {
    if (const ChannelId channel = peer.agent.channel())
        return (image.is_handwritten ? "" : "the DMA of ") +
               image.name(image.channels[channel].port);
    if (peer.agent.host()) return "the host";
    if (const JunctionId junction = peer.agent.junction()) {
        if (image.junctions[junction].arbiter)
            return "the switch of " + tile_phrase(image.junctions[junction].arbiter->tile);
        return (image.is_handwritten ? "broadcast " : "multicast ") + name_of(image, peer);
    }
    return peer.agent ? name_of(image, peer) : "nobody";
}

std::string port_name(const Image& image, const Peer& peer) {
    return peer.port ? image.name(peer.port) : name_of(image, peer);
}

std::string with_line(const Image& image, LabelId id) {
    const Label& label = image.labels[id];
    return image.is_handwritten ? fmt::format("{} (line {})", label.name, label.where.line)
                                : label.name;
}

std::string packet_phrase(const Image& image, FlowId id) {
    const Flow& flow = image.flows[id];
    return fmt::format("packet {} of {} (line {})", flow.packet_id.value_or(0),
                       name_of(image, {flow.source.agent}), image.labels[flow.label].where.line);
}

std::string word_rate(double cycles_a_word) {
    if (cycles_a_word < 0.75)
        return fmt::format("{:.2g} words a cycle", 1 / std::max(cycles_a_word, 0.25));
    if (cycles_a_word < 1.05) return "a word a cycle";
    return fmt::format(
        "a word every {:g} cycles",
        std::round(cycles_a_word * (cycles_a_word < 10 ? 10 : 1)) / (cycles_a_word < 10 ? 10 : 1));
}

std::string channel_name(const Channel& channel) {
    return fmt::format("{}{}", channel.direction == Channel::Direction::s2mm ? "S2MM" : "MM2S",
                       channel.number);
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
