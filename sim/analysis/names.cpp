#include "sim/analysis/names.h"

#include <fmt/format.h>

namespace aiestall {

std::string name_of(const Image& image, const Peer& peer) {
    if (const CoreId core = peer.agent.core())
        return image.name(peer.kernel ? peer.kernel : image.cores[core].kernels.front());
    if (const ChannelId channel = peer.agent.channel())
        return image.name(image.channels[channel].label);
    if (const PlioId plio = peer.agent.plio()) return image.name(image.plios[plio].label);
    if (const HostId host = peer.agent.host()) return image.name(image.hosts[host].label);
    return {};
}

std::string phrase_for(const Image& image, const Peer& peer) {
    if (const ChannelId channel = peer.agent.channel())
        return "the DMA of " + image.name(image.channels[channel].port);
    if (peer.agent.host()) return "the host";
    return peer.agent ? name_of(image, peer) : "nobody";
}

std::string channel_name(const Channel& channel) {
    return fmt::format("{}{}", channel.direction == Channel::Direction::s2mm ? "S2MM" : "MM2S",
                       channel.number);
}

std::string party_name(const Image& image, RegionId id) {
    const Region& region = image.regions[id];
    if (region.kind == Region::Kind::data) return image.name(region.buffer);
    if (region.kind == Region::Kind::variable) return "static " + image.name(region.label);
    return image.labels[region.label].owner + "'s stack";
}

}  // namespace aiestall
