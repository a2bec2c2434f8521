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

/// Crossing a switch takes a port in and a port out, and a fork lies between the two
/// (AM009, "Stream Switch Buffering and Latency").
class LinkBuilder {
public:
    LinkBuilder(Image& image, FlowId flow, const Route& route, const std::vector<unsigned>& detours)
        : image_(image), device_(image.device), flow_(flow), route_(route), detours_(detours) {}

    void build() {
        const LinkId first = open_link();
        add_end(first, image_.flows[flow_].source, route_.crossings.front().at);
        cross(0, first);
        const auto place = [&](std::size_t crossing) {
            const SwitchGrid::Switch at = route_.crossings[crossing].at;
            return std::array{static_cast<int>(at % device_.columns),
                              static_cast<int>(at / device_.columns)};
        };
        for (std::size_t crossing = 1; crossing < route_.crossings.size(); ++crossing)
            image_.flows[flow_].steps.push_back(
                {place(route_.crossings[crossing].parent), place(crossing)});
    }

private:
    LinkId open_link() { return image_.links.add({flow_, 0, 0, device_.stream_words()}); }

    void lengthen(LinkId link, unsigned cycles, unsigned words) {
        image_.links[link].latency += cycles;
        image_.links[link].depth += words;
    }

    void add_ports(LinkId link, unsigned ports) {
        lengthen(link, ports * device_.switch_port_cycles, ports * device_.switch_port_words);
    }

    void add_end(LinkId link, const Endpoint& end, SwitchGrid::Switch at) {
        connect(image_, end, link);
        if (end.port) lengthen(link, 0, device_.core_stream_fifo_words);
        if (!end.agent.io()) return;
        IoPort& io = image_.io_ports[end.agent.io()];
        io.column = static_cast<int>(at);  // The shim's switches are numbered by column.
        if (io.uses_ddr()) return;
        lengthen(link, device_.plio_crossing_cycles, device_.plio_fifo_beats * io.beat_words);
    }

    void cross(std::size_t crossing, LinkId link) {
        add_ports(link, 1);
        std::vector<std::size_t> sinks;
        std::vector<std::size_t> children;
        for (std::size_t sink = 0; sink < route_.sinks.size(); ++sink) {
            if (route_.sinks[sink] == crossing) sinks.push_back(sink);
        }
        for (std::size_t child = crossing + 1; child < route_.crossings.size(); ++child) {
            if (route_.crossings[child].parent == crossing) children.push_back(child);
        }
        const ForkId fork =
            sinks.size() + children.size() > 1 ? image_.forks.add({flow_, link}) : ForkId{};
        const auto way_out = [&] {
            return fork ? image_.forks[fork].outputs.emplace_back(open_link()) : link;
        };
        for (const std::size_t sink : sinks) leave(sink, way_out());
        for (const std::size_t child : children) {
            const LinkId onward = way_out();
            add_ports(onward, 1);
            cross(child, onward);
        }
    }

    void leave(std::size_t sink, LinkId link) {
        const Endpoint& end = image_.flows[flow_].sinks[sink];
        add_ports(link, 2 * detours_[sink]);
        // A word that goes through a FIFO crosses that switch a second time.
        lengthen(link,
                 end.switch_fifos * (device_.switch_port_cycles + device_.switch_local_cycles),
                 end.switch_fifos * device_.switch_fifo_words);
        if (end.agent.io()) {
            add_ports(link, 1);
        } else {
            lengthen(link, device_.switch_local_cycles, device_.switch_local_words);
        }
        add_end(link, end, route_.crossings[route_.sinks[sink]].at);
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

void build_cascade_link(Image& image, FlowId flow) {
    const LinkId link =
        image.links.add({flow, image.device.cascade_cycles, image.device.cascade_depth});
    connect(image, image.flows[flow].source, link);
    connect(image, image.flows[flow].sinks.front(), link);
}

}  // namespace aiestall
