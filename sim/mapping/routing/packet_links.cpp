#include "sim/mapping/routing/packet_links.h"

#include <boost/pending/disjoint_sets.hpp>
#include <set>

#include "sim/mapping/routing/link_builder.h"

namespace aiestall {
namespace {

using Switch = SwitchGrid::Switch;

/// A port of the switch `at`: one that faces the switch `other`, or else an end of a flow.
struct Port {
    Switch at = 0;
    Switch other = 0;
    AgentId agent;
    StreamPortId core_port;
    unsigned number = 0;  ///< Among those that face `other`.

    auto operator<=>(const Port&) const = default;
};

/// Where packets take turns: an arbiter that a compiler has chosen, or else one for a way out.
struct Meeting {
    Port port;
    std::optional<unsigned> arbiter;

    auto operator<=>(const Meeting&) const = default;
};

/// How the given route to `sink` leaves each switch, by its crossing; empty if that is not given.
std::map<std::size_t, GivenRoute::Exit> exits_to(const Flow& flow, const Route& route,
                                                 std::size_t sink) {
    std::map<std::size_t, GivenRoute::Exit> exits;
    const std::optional<GivenRoute>& given = flow.sinks[sink].route;
    std::size_t crossing = route.sinks[sink];
    for (std::size_t left = given ? given->exits.size() : 0; left > 0; --left) {
        if ((crossing == 0) != (left == 1)) return {};
        exits[crossing] = given->exits[left - 1];
        crossing = route.crossings[crossing].parent;
    }
    return exits;
}

class PacketLinks {
public:
    PacketLinks(Image& image, const std::map<FlowId, Route>& routes)
        : image_(image), device_(image.device) {
        for (const auto& [flow, route] : routes) add(flow, route);
    }

    void build() {
        for (const auto& [port, source] : sources_) {
            const LinkId link = open_link(ways_[port].begin()->second.front());
            attach_end(image_, link, source, port.at);
            enter(port, link);
        }
    }

private:
    using Flows = std::vector<FlowId>;

    void add(FlowId id, const Route& route) {
        const Flow& flow = image_.flows[id];
        const auto end_port = [](Switch at, const Endpoint& end) {
            return Port{at, at, end.agent, end.port};
        };
        // By crossing: how the one before it is left.
        std::vector<GivenRoute::Exit> approaches(route.crossings.size());
        std::vector<std::optional<unsigned>> last_arbiters;
        for (std::size_t sink = 0; sink < route.sinks.size(); ++sink) {
            auto exits = exits_to(flow, route, sink);
            for (std::size_t at = route.sinks[sink]; at != 0 && !exits.empty();
                 at = route.crossings[at].parent)
                approaches[at] = exits[route.crossings[at].parent];
            last_arbiters.push_back(exits[route.sinks[sink]].arbiter);
        }
        const auto way_in = [&](std::size_t index) {
            const Route::Crossing& crossing = route.crossings[index];
            return index == 0 ? end_port(crossing.at, flow.source)
                              : Port{.at = crossing.at,
                                     .other = route.crossings[crossing.parent].at,
                                     .number = approaches[index].port};
        };
        const auto join = [&](std::size_t crossing, const Port& out,
                              std::optional<unsigned> arbiter) {
            const Meeting meeting{arbiter ? Port{out.at} : out, arbiter};
            ways_[way_in(crossing)][meeting].push_back(id);
            feeders_[meeting].insert(way_in(crossing));
            users_[meeting][out].push_back(id);
        };
        sources_.emplace(way_in(0), flow.source);
        for (std::size_t index = 1; index < route.crossings.size(); ++index)
            join(route.crossings[index].parent, facing(way_in(index)), approaches[index].arbiter);
        for (std::size_t sink = 0; sink < route.sinks.size(); ++sink) {
            const Port out = end_port(route.crossings[route.sinks[sink]].at, flow.sinks[sink]);
            sinks_.emplace(out, flow.sinks[sink]);
            join(route.sinks[sink], out, last_arbiters[sink]);
        }
        note_steps(image_, id, route);
    }

    static Port facing(const Port& port) {
        return {.at = port.other, .other = port.at, .number = port.number};
    }

    LinkId open_link(FlowId flow) { return image_.links.add({flow, 0, 0, device_.stream_words()}); }

    /// Between two arbiters of one switch there is only a register.
    LinkId with_register(LinkId id) {
        Link& link = image_.links[id];
        link.latency = std::max(link.latency, 1U);
        link.depth = std::max(link.depth, 2 * link.words_per_cycle);
        return id;
    }

    JunctionId add_arbiter(LinkId input, Switch at) {
        const Tile tile = device_.tile_at(static_cast<int>(at % device_.columns),
                                          static_cast<int>(at / device_.columns));
        return image_.junctions.add(
            {image_.links[input].flow, {with_register(input)}, {}, {{tile}}});
    }

    LinkId add_output(JunctionId id, const Flows& flows) {
        Junction& junction = image_.junctions[id];
        for (const FlowId flow : flows)
            junction.arbiter->routes[flow] |= 1U << junction.outputs.size();
        return junction.outputs.emplace_back(open_link(flows.front()));
    }

    void enter(const Port& in, LinkId link) {
        add_switch_ports(image_, link, 1);
        const std::map<Meeting, Flows>& ways = ways_[in];
        const JunctionId splitter = ways.size() > 1 ? add_arbiter(link, in.at) : JunctionId{};
        for (const auto& [meeting, flows] : ways)
            meet(meeting, splitter ? add_output(splitter, flows) : link);
    }

    void meet(const Meeting& meeting, LinkId link) {
        const std::map<Port, Flows>& outs = users_[meeting];
        if (feeders_[meeting].size() == 1 && outs.size() == 1 && !outs.begin()->first.agent)
            return leave(outs.begin()->first, link);
        const auto [known, is_new] = meetings_.try_emplace(meeting);
        if (!is_new) return image_.junctions[known->second].inputs.push_back(with_register(link));
        const JunctionId id = known->second = add_arbiter(link, meeting.port.at);
        image_.junctions[id].arbiter->number = meeting.arbiter;
        for (const auto& [out, flows] : outs) {
            Junction& junction = image_.junctions[id];
            if (out.agent) junction.arbiter->sink_outputs |= 1U << junction.outputs.size();
            leave(out, add_output(id, flows));
        }
    }

    void leave(const Port& out, LinkId link) {
        if (out.agent) return attach_sink(image_, link, sinks_.at(out), out.at);
        add_switch_ports(image_, link, 1);
        enter(facing(out), link);
    }

    Image& image_;
    const Device& device_;
    std::map<Port, std::map<Meeting, Flows>> ways_;  // By the way in.
    std::map<Meeting, std::set<Port>> feeders_;
    std::map<Meeting, std::map<Port, Flows>> users_;  // By the way out.
    std::map<Meeting, JunctionId> meetings_;
    std::map<Port, Endpoint> sinks_;
    std::map<Port, Endpoint> sources_;
};

}  // namespace

std::vector<std::vector<FlowId>> packet_groups(const Image& image) {
    boost::disjoint_sets_with_storage<> sets(image.flows.size());
    std::map<std::pair<AgentId, StreamPortId>, std::size_t> first_users;
    std::map<std::pair<Tile, unsigned>, std::size_t> first_at_arbiter;
    for (const FlowId id : image.flows.ids()) {
        const Flow& flow = image.flows[id];
        if (!flow.packet_id) continue;
        const auto use = [&](const Endpoint& end) {
            sets.union_set(std::size_t{id.index},
                           first_users.try_emplace({end.agent, end.port}, id.index).first->second);
            if (!end.route) return;
            for (const GivenRoute::Exit& exit : end.route->exits) {
                if (exit.arbiter)
                    sets.union_set(
                        std::size_t{id.index},
                        first_at_arbiter.try_emplace({exit.tile, *exit.arbiter}, id.index)
                            .first->second);
            }
        };
        use(flow.source);
        std::ranges::for_each(flow.sinks, use);
    }
    std::map<std::size_t, std::vector<FlowId>> by_root;
    for (const FlowId id : image.flows.ids()) {
        if (image.flows[id].packet_id) by_root[sets.find_set(std::size_t{id.index})].push_back(id);
    }
    std::vector<std::vector<FlowId>> groups;
    groups.reserve(by_root.size());
    for (auto& entry : by_root) groups.push_back(std::move(entry.second));
    return groups;
}

void build_packet_links(Image& image, const std::map<FlowId, Route>& routes) {
    PacketLinks(image, routes).build();
}

}  // namespace aiestall
