// Nets with a packet id: a flow for each id of each source. A packet is a header and one buffer.
#include <numeric>

#include "sim/input/graph/lowering/lowering.h"
#include "sim/input/graph/volumes.h"

namespace aiestall {
namespace {

class PacketLowering {
public:
    using EndMaker = std::function<Endpoint(LabelId, const Net&, bool)>;

    PacketLowering(Lowering& lowering, const EndMaker& end_at)
        : lowering_(lowering), design_(lowering.design), image_(lowering.image), end_at_(end_at) {}

    void lower() {
        for (const Net& net : design_.nets) {
            if (net.packet) add(net);
        }
        for (const auto& [terminal, routes] : routes_) {
            if (terminal.kind == Terminal::Kind::io) {
                send_from_plio(terminal, routes);
            } else {
                send_from_buffer(terminal, routes);
            }
        }
    }

private:
    struct Route {
        FlowId flow;
        std::vector<const Net*> nets;
    };
    using Routes = std::map<unsigned, Route>;  // By id.

    Endpoint end_of(LabelId label, const Net& net, bool is_source) {
        const Terminal terminal = is_source ? net.from : net.to;
        const auto [known, is_new] = ends_.try_emplace(terminal);
        if (is_new) known->second = end_at_(label, net, is_source);
        // The flows of one group are routed one by one, so they need to agree on the column.
        if (const IoPortId io = known->second.agent.io(); io && !image_.io_ports[io].column)
            image_.io_ports[io].column =
                std::clamp<int>(design_.kernels[(is_source ? net.to : net.from).node].tile.column,
                                image_.device.plio_first_column,
                                image_.device.plio_first_column + image_.device.plio_columns - 1);
        return {known->second.agent, known->second.port, label, 0,
                is_source ? std::nullopt : net.route};
    }

    void add(const Net& net) {
        const LabelId label = lowering_.add_label(net.name, net.where);
        image_.labels[label].origin = net.origin;
        Route& route = routes_[net.from][*net.packet];
        if (!route.flow)
            route.flow = image_.flows.add(
                {.label = label, .source = end_of(label, net, true), .packet_id = net.packet});
        route.nets.push_back(&net);
        ++senders_[net.to];
        Flow& flow = image_.flows[route.flow];
        flow.sinks.push_back(end_of(label, net, false));
        // Only the switch before a DMA channel drops the header.
        flow.keeps_header = !flow.sinks.front().agent.channel();
    }

    void note_volume(const Route& route, Words packet_words, std::uint64_t packets,
                     std::uint64_t middle_packets) {
        const Flow& flow = image_.flows[route.flow];
        const auto note = [&](const Endpoint& end, Words words) {
            if (const ChannelId id = end.agent.channel())
                *image_.channels[id].needed_words += packets * words;
            if (!end.agent.io()) return;
            *image_.io_ports[end.agent.io()].needed_words += packets * words;
            image_.io_ports[end.agent.io()].middle_words += middle_packets * words;
        };
        note(flow.source, packet_words + 1);
        for (const Endpoint& sink : flow.sinks)
            note(sink, packet_words + (flow.keeps_header ? 1 : 0));
    }

    [[nodiscard]] Words words_of(Terminal buffer) const {
        return design_.port(buffer)->bytes / kWordBytes;
    }
    [[nodiscard]] std::uint64_t buffers_of(Terminal buffer, std::uint64_t iterations) const {
        return Volumes(design_, iterations).of_kernel_port(buffer) / words_of(buffer);
    }

    /// A buffer with several ids gives them turns.
    void send_from_buffer(Terminal terminal, const Routes& routes) {
        std::vector<Descriptor>& chain =
            image_.channels[ends_.at(terminal).agent.channel()].tasks.front().chain;
        const std::vector<Descriptor> halves = std::exchange(chain, {});
        for (std::size_t turn = 0; turn < std::lcm(halves.size(), routes.size()); ++turn)
            chain.emplace_back(halves[turn % halves.size()]).packet =
                std::next(routes.begin(), static_cast<std::ptrdiff_t>(turn % routes.size()))
                    ->second.flow;
        std::size_t later = routes.size();
        for (const auto& entry : routes) {
            const auto share = [&](std::uint64_t iterations) {
                return (buffers_of(terminal, iterations) + later - 1) / routes.size();
            };
            note_volume(entry.second, words_of(terminal), share(design_.iterations),
                        share(image_.ending.middle_iteration()));
            --later;
        }
    }

    /// Without an order, each id is sent in turn, as often as its receiver takes a buffer in an
    /// iteration.
    [[nodiscard]] std::vector<unsigned> order_of(const IoNode& io, const Routes& routes) const {
        constexpr std::uint64_t kMostRounds = 1024;
        if (!io.packet_order.empty()) return io.packet_order;
        std::vector<unsigned> order;
        for (std::uint64_t round = 0; round < kMostRounds; ++round) {
            for (const auto& [id, route] : routes) {
                if (round == 0 || round < design_.kernels[route.nets.front()->to.node].repeat)
                    order.push_back(id);
            }
        }
        return order;
    }

    /// The beats of a file, where the first of each packet takes the route of its header.
    static std::vector<BeatRun> routed_beats(const IoNode& io, const Routes& routes) {
        std::vector<BeatRun> beats;
        auto header = io.headers.begin();
        const auto next_route = [&] { return routes.at(*header++->word % kPacketIdCount).flow; };
        for (BeatRun run : *io.supply) {
            while (run.beats > 0) {
                const bool starts_packet = beats.empty() || beats.back().last;
                const std::uint64_t count = starts_packet || run.last ? 1 : run.beats;
                beats.push_back({std::exchange(run.pause, 0), count, run.words, run.last,
                                 starts_packet ? next_route() : FlowId{}});
                run.beats -= count;
            }
        }
        return beats;
    }

    void send_from_file(Terminal terminal, const Routes& routes) {
        image_.io_ports[ends_.at(terminal).agent.io()].supply =
            routed_beats(design_.ios[terminal.node], routes);
        for (const auto& [id, route] : routes)
            note_volume(route, words_of(route.nets.front()->to), packets_on(route), 0);
    }

    /// Those that its receiver takes from it in the run.
    [[nodiscard]] std::uint64_t packets_on(const Route& route) const {
        const Terminal sink = route.nets.front()->to;
        return divide_up<std::uint64_t>(buffers_of(sink, design_.iterations), senders_.at(sink));
    }

    void send_from_plio(Terminal terminal, const Routes& routes) {
        if (design_.ios[terminal.node].supply) return send_from_file(terminal, routes);
        IoPort& io = image_.io_ports[ends_.at(terminal).agent.io()];
        const std::vector<unsigned> order = order_of(design_.ios[terminal.node], routes);
        io.supply.emplace();
        for (const unsigned id : order) {
            const Route& route = routes.at(id);
            const Words words = 1 + words_of(route.nets.front()->to);
            const std::uint64_t beats = divide_up<Words>(words, io.beat_words);
            const auto last_words = static_cast<unsigned>(words - (beats - 1) * io.beat_words);
            io.supply->push_back(
                {0, 1, beats > 1 ? io.beat_words : last_words, beats == 1, route.flow});
            if (beats > 1)
                io.supply->insert(io.supply->end(),
                                  {{0, beats - 2, io.beat_words}, {0, 1, last_words, true}});
        }
        for (const auto& [id, route] : routes) {
            const std::uint64_t packets = packets_on(route);
            note_volume(route, words_of(route.nets.front()->to), packets, 0);
            io.supply_passes = std::max(
                io.supply_passes, divide_up<std::uint64_t>(packets, std::ranges::count(order, id)));
        }
    }

    Lowering& lowering_;
    const Design& design_;
    Image& image_;
    const EndMaker& end_at_;
    std::map<Terminal, Routes> routes_;  // By their source.
    std::map<Terminal, Endpoint> ends_;
    std::map<Terminal, unsigned> senders_;  // To each receiver.
};

}  // namespace

void lower_packet_flows(Lowering& lowering,
                        const std::function<Endpoint(LabelId, const Net&, bool)>& end_at) {
    PacketLowering(lowering, end_at).lower();
}

}  // namespace aiestall
