#include <fmt/format.h>

#include "sim/input/graph/lowering/lowering.h"
#include "sim/input/graph/volumes.h"
#include "sim/support/wording.h"

namespace aiestall {
namespace {

using Direction = Channel::Direction;

LockAction lock_of_half(const LockUse& use, std::size_t half) {
    return {use.locks[half % use.locks.size()], use.value};
}

class FlowLowering {
public:
    explicit FlowLowering(Lowering& lowering)
        : lowering_(lowering),
          design_(lowering.design),
          image_(lowering.image),
          whole_run_(design_, image_.ending.iterations),
          first_half_(design_, image_.ending.middle_iteration()) {}

    void lower() {
        for (const IoNode& io : design_.ios) {
            image_.io_ports.add({.label = lowering_.add_label(io.name, io.where),
                                 .is_input = io.is_input,
                                 .column = io.column,
                                 .beat_words = io.bits / 32,
                                 .clock = io.clock,
                                 .supply = io.supply,
                                 .kind = io.kind,
                                 .ddr = io.ddr,
                                 .channel = io.channel,
                                 .back_pressure = io.back_pressure});
        }
        std::map<Terminal, FlowId> flows;
        for (const Net& net : design_.nets) {
            if (net.packet) continue;
            warn_of_unequal_rates(net);
            const auto memory = lowering_.memories.find(net.from);
            if (memory != lowering_.memories.end() && !memory->second.has_dma) continue;
            const LabelId label = lowering_.add_label(net.name, net.where);
            image_.labels[label].origin = net.origin;
            FlowId& flow = flows[net.from];
            if (!flow)
                flow = image_.flows.add(
                    {label, add_endpoint(label, net.from, whole_run_.given_by(net.from))});
            const Endpoint sink = add_branch(net, label);
            image_.flows[flow].sinks.push_back(sink);
            if (const ChannelId source = image_.flows[flow].source.agent.channel();
                source && net.from_channel)
                given_numbers_[source] = *net.from_channel;
        }
        lower_packet_flows(lowering_, [&](LabelId label, const Net& net, bool is_source) {
            Endpoint end = add_endpoint(label, is_source ? net.from : net.to, 0);
            const std::optional<unsigned>& number = is_source ? net.from_channel : net.to_channel;
            if (end.agent.channel() && number) given_numbers_[end.agent.channel()] = *number;
            return end;
        });
        // The host does not feed a graph that it does not run.
        for (IoPort& io : image_.io_ports) {
            if (io.is_input && io.needed_words == Words{0} &&
                std::ranges::any_of(design_.kernels, &KernelNode::is_idle))
                io.supply.emplace();
        }
        number_channels();
    }

private:
    /// Each gets the number that a build gave it, if that is still free in its tile.
    void number_channels() {
        std::set<std::tuple<Tile, Direction, unsigned>> taken;
        std::erase_if(given_numbers_, [&](const auto& requested) {
            const Channel& channel = image_.channels[requested.first];
            const unsigned channels = image_.device.shape_of(channel.tile).dma_channels;
            if (requested.second >= channels) {
                lowering_.diagnostics.add(
                    {image_.labels[channel.label].where,
                     fmt::format("net '{}' is on DMA channel {}, which {} does not have",
                                 image_.name(channel.label), requested.second,
                                 tile_phrase(channel.tile)),
                     fmt::format("its channels are 0 to {}", channels - 1), Severity::error,
                     "channels"});
            }
            return requested.second >= channels ||
                   !taken.emplace(channel.tile, channel.direction, requested.second).second;
        });
        for (const ChannelId id : image_.channels.ids()) {
            Channel& channel = image_.channels[id];
            if (given_numbers_.contains(id)) {
                channel.number = given_numbers_[id];
                continue;
            }
            while (!taken.emplace(channel.tile, channel.direction, channel.number).second)
                ++channel.number;
        }
    }
    void warn_of_unequal_rates(const Net& net) {
        const Port* from = design_.port(net.from);
        if (from == nullptr || from->kind == Port::Kind::rtp ||
            design_.kernels[net.from.node].is_idle)
            return;
        const Words given = whole_run_.of_kernel_port(net.from);
        if (given == 0) {
            return lowering_.diagnostics.warn(
                net.where, "rate_mismatch",
                fmt::format("'{}' never gives anything to net '{}'", design_.name(net.from),
                            net.name),
                from->has_memory() ? "an async buffer goes out when the program releases it"
                                   : "its program has no 'put' for it");
        }
        if (design_.port(net.to) == nullptr) return;
        const Words taken = whole_run_.of_kernel_port(net.to);
        if (given == taken) return;
        lowering_.diagnostics.warn(
            net.where, "rate_mismatch",
            fmt::format("over the run '{}' gives {} to net '{}', but '{}' takes {}",
                        design_.name(net.from),
                        counted(given, from->kind == Port::Kind::cascade ? "transfer" : "word"),
                        net.name, design_.name(net.to), grouped(taken)),
            "check the sizes, the loop counts and each kernel's 'repeat'");
    }

    /// Returns where the flow from the net's source ends: at the receiver, or at its DMA FIFO.
    Endpoint add_branch(const Net& net, LabelId label) {
        const Words words = whole_run_.given_by(net.from);
        Endpoint sink = add_endpoint(label, net.to, words);
        lowering_.receivers[net.to] = {sink, words};
        if (sink.agent.io())
            image_.io_ports[sink.agent.io()].middle_words = first_half_.given_by(net.from);
        if (sink.agent.channel() && net.to_channel)
            given_numbers_[sink.agent.channel()] = *net.to_channel;
        const auto fifo = lowering_.fifos.find(net.to);
        if (fifo == lowering_.fifos.end()) {
            sink.route = net.route;
            sink.switch_fifos = static_cast<unsigned>(
                divide_up<Words>(net.fifo_depth, image_.device.switch_fifo_words));
            return sink;
        }
        const Region& region = image_.regions[fifo->second];
        const unsigned depth = region.bytes / kWordBytes;
        Channel channel{.label = label,
                        .port = region.label,
                        .tile = image_.buffers[region.buffer].tile,
                        .direction = Direction::mm2s,
                        .fifo = {image_.links.size()},
                        .tasks = {{{{fifo->second, 0, {{depth, 1}}}}}},
                        .needed_words = words};
        const FlowId onward = image_.flows.add(
            {label, {AgentId::of(image_.channels.add(channel)), {}, label}, {sink}});
        image_.links.add(
            {onward, 1, depth, image_.device.compute_tile.memory.bank_width / kWordBytes});
        channel.direction = Direction::s2mm;
        return {AgentId::of(image_.channels.add(channel)), {}, label};
    }

    Endpoint add_endpoint(LabelId net, Terminal terminal, Words words) {
        if (terminal.kind == Terminal::Kind::io) {
            const IoPortId id{static_cast<std::uint32_t>(terminal.node)};
            image_.io_ports[id].needed_words = words;
            return {AgentId::of(id), {}, net};
        }
        if (const auto stream = lowering_.streams.find(terminal);
            stream != lowering_.streams.end()) {
            return {AgentId::of(image_.kernels[Lowering::kernel_of(terminal)].core), stream->second,
                    net};
        }
        Channel channel = terminal.kind == Terminal::Kind::shared
                              ? shared_buffer_channel(lowering_, terminal)
                              : port_channel(terminal);
        channel.label = net;
        channel.needed_words = words;
        return {AgentId::of(image_.channels.add(std::move(channel))), {}, net};
    }

    [[nodiscard]] Channel port_channel(Terminal terminal) const {
        const Port& port = *design_.port(terminal);
        const PortMemory& memory = lowering_.memories.at(terminal);
        const SetLocks& locks = lowering_.locks.at(memory.set);
        const Handshake& handshake = port.is_output ? locks.reader : locks.writer;
        Task task;
        for (std::size_t half = 0; half < memory.regions.size(); ++half) {
            task.chain.push_back({memory.regions[half],
                                  port.margin / kWordBytes,
                                  {{port.bytes / kWordBytes, 1}},
                                  lock_of_half(handshake.acquire, half),
                                  {lock_of_half(handshake.release, half)}});
        }
        return {.port = lowering_.labels.at(terminal),
                .tile = image_.buffers[image_.sets[memory.set].buffers.front()].tile,
                .direction = port.is_output ? Direction::mm2s : Direction::s2mm,
                .tasks = {task}};
    }

    Lowering& lowering_;
    const Design& design_;
    Image& image_;
    Volumes whole_run_;
    Volumes first_half_;
    std::map<ChannelId, unsigned> given_numbers_;
};

}  // namespace

void lower_flows(Lowering& lowering) { FlowLowering(lowering).lower(); }

}  // namespace aiestall
