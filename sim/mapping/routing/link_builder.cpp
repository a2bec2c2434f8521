#include "sim/mapping/routing/link_builder.h"

namespace aiestall {
namespace {

void connect(Image& image, const Endpoint& end, LinkId link) {
    if (end.port) {
        image.stream_ports[end.port].link = link;
    } else if (end.agent.io()) {
        image.io_ports[end.agent.io()].link = link;
    } else {
        image.channels[end.agent.channel()].link = link;
    }
}

void lengthen(Link& link, unsigned cycles, unsigned words) {
    link.latency += cycles;
    link.depth += words;
}

/// Crossing a switch takes a port in and a port out, and a junction lies between the two
/// (AM009, "Stream Switch Buffering and Latency").
class LinkBuilder {
public:
    LinkBuilder(Image& image, FlowId flow, const Route& route, const std::vector<unsigned>& detours)
        : image_(image), device_(image.device), flow_(flow), route_(route), detours_(detours) {}

    void build() {
        const LinkId first = open_link();
        attach_end(image_, first, image_.flows[flow_].source, route_.crossings.front().at);
        cross(0, first);
        note_steps(image_, flow_, route_);
    }

private:
    LinkId open_link() { return image_.links.add({flow_, 0, 0, device_.stream_words()}); }

    void cross(std::size_t crossing, LinkId link) {
        add_switch_ports(image_, link, 1);
        std::vector<std::size_t> sinks;
        std::vector<std::size_t> children;
        for (std::size_t sink = 0; sink < route_.sinks.size(); ++sink) {
            if (route_.sinks[sink] == crossing) sinks.push_back(sink);
        }
        for (std::size_t child = crossing + 1; child < route_.crossings.size(); ++child) {
            if (route_.crossings[child].parent == crossing) children.push_back(child);
        }
        const JunctionId junction = sinks.size() + children.size() > 1
                                        ? image_.junctions.add({flow_, {link}})
                                        : JunctionId{};
        const auto way_out = [&] {
            return junction ? image_.junctions[junction].outputs.emplace_back(open_link()) : link;
        };
        for (const std::size_t sink : sinks) leave(sink, way_out());
        for (const std::size_t child : children) {
            const LinkId onward = way_out();
            add_switch_ports(image_, onward, 1);
            cross(child, onward);
        }
    }

    void leave(std::size_t sink, LinkId link) {
        const Endpoint& end = image_.flows[flow_].sinks[sink];
        add_switch_ports(image_, link, 2 * detours_[sink]);
        // A word that goes through a FIFO crosses that switch a second time.
        lengthen(image_.links[link],
                 end.switch_fifos * (device_.switch_port_cycles + device_.switch_local_cycles),
                 end.switch_fifos * device_.switch_fifo_words);
        attach_sink(image_, link, end, route_.crossings[route_.sinks[sink]].at);
    }

    Image& image_;
    const Device& device_;
    FlowId flow_;
    const Route& route_;
    const std::vector<unsigned>& detours_;
};

}  // namespace

void build_links(Image& image, FlowId flow, const Route& route,
                 const std::vector<unsigned>& detours) {
    LinkBuilder(image, flow, route, detours).build();
}

void build_plain_link(Image& image, FlowId id) {
    const Device& device = image.device;
    const LinkId link = image.links.add(
        image.is_cascade(id)
            ? Link{id, device.cascade_cycles, device.cascade_depth}
            : Link{id, device.switch_port_cycles, device.switch_port_words, device.stream_words()});
    const Flow& flow = image.flows[id];
    if (flow.source.agent) connect(image, flow.source, link);
    for (const Endpoint& sink : flow.sinks) connect(image, sink, link);
}

void add_switch_ports(Image& image, LinkId link, unsigned ports) {
    lengthen(image.links[link], ports * image.device.switch_port_cycles,
             ports * image.device.switch_port_words);
}

void attach_end(Image& image, LinkId link, const Endpoint& end, SwitchGrid::Switch at) {
    const Device& device = image.device;
    connect(image, end, link);
    if (end.port) lengthen(image.links[link], 0, device.core_stream_fifo_words);
    if (!end.agent.io()) return;
    IoPort& io = image.io_ports[end.agent.io()];
    io.column = static_cast<int>(at);  // The shim's switches are numbered by column.
    if (io.uses_ddr()) return;
    lengthen(image.links[link], device.plio_crossing_cycles,
             device.plio_fifo_beats * io.beat_words);
}

void attach_sink(Image& image, LinkId link, const Endpoint& end, SwitchGrid::Switch at) {
    if (end.agent.io()) {
        add_switch_ports(image, link, 1);
    } else {
        lengthen(image.links[link], image.device.switch_local_cycles,
                 image.device.switch_local_words);
    }
    attach_end(image, link, end, at);
}

void note_steps(Image& image, FlowId flow, const Route& route) {
    const auto place = [&](std::size_t crossing) {
        const SwitchGrid::Switch at = route.crossings[crossing].at;
        return std::array{static_cast<int>(at % image.device.columns),
                          static_cast<int>(at / image.device.columns)};
    };
    for (std::size_t crossing = 1; crossing < route.crossings.size(); ++crossing)
        image.flows[flow].steps.push_back(
            {place(route.crossings[crossing].parent), place(crossing)});
}

}  // namespace aiestall
