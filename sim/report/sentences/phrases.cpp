#include "sim/report/sentences/phrases.h"

#include <fmt/format.h>

#include <cmath>

#include "sim/analysis/names.h"
#include "sim/support/wording.h"

namespace aiestall {

std::string phrase_for(const Run& run, const Peer& peer) {
    const Image& image = run.image;
    if (const ChannelId channel = peer.agent.channel()) return channel_phrase(image, channel);
    if (peer.agent.host()) return "the host";
    if (const JunctionId junction = peer.agent.junction()) {
        const std::optional<PacketArbiter>& arbiter = image.junctions[junction].arbiter;
        if (arbiter && arbiter->number)
            return fmt::format("arbiter {} of {}", *arbiter->number, tile_phrase(arbiter->tile));
        return arbiter ? "the switch of " + tile_phrase(arbiter->tile)
                       : fmt::format("{} {}", run.language->terms.multicast, name_of(image, peer));
    }
    return peer.agent ? name_of(image, peer) : "nobody";
}

std::string channel_phrase(const Image& image, ChannelId id) {
    return (is_explicit(image, AgentId::of(id)) ? "" : "the DMA of ") +
           image.name(image.channels[id].port);
}

std::string with_line(const Image& image, LabelId id) {
    const Label& label = image.labels[id];
    return label.is_explicit ? fmt::format("{} (line {})", label.name, label.where.line)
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
    const double steps = cycles_a_word < 10 ? 10 : 1;
    return fmt::format("a word every {:g} cycles", std::round(cycles_a_word * steps) / steps);
}

std::string ddr_limit_phrase(const Run& run, IoPortId id) {
    const IoPort& port = run.image.io_ports[id];
    const DdrPortResult& seen = *run.result.io[id.index].ddr;
    switch (seen.limit) {
    case DdrLimit::demand:
        return seen.is_master ? fmt::format("its own demand: {} bytes at {} MHz", port.ddr.demand,
                                            port.clock.megahertz())
                              : "its own demand: the array's pace";
    case DdrLimit::port:
        return fmt::format("the port and its clock: {} bits at {} MHz", 8 * port.beat_bytes(),
                           port.clock.megahertz());
    case DdrLimit::dram:
        return fmt::format("the DRAM: {:.0f} ns of each round trip", seen.controller_ns);
    case DdrLimit::noc: break;
    }
    return seen.is_link_full
               ? "the NoC: its link's rate"
               : fmt::format("the NoC: its latency, with {} bytes in flight", seen.bytes_in_flight);
}

const char* length_phrase(const Result& result) {
    return result.has_fixed_work || (result.kernels.empty() && !result.is_steady()) ? "the run"
                                                                                    : "the period";
}

std::string percent_text(double percent) {
    return fmt::format("{:.{}f} %", percent, percent < 9.95 ? 1 : 0);
}

std::string capitalised(std::string text) {
    text.front() = static_cast<char>(std::toupper(text.front()));
    return text;
}

}  // namespace aiestall
