#include "sim/mapping/routing/router.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "sim/mapping/routing/link_builder.h"
#include "sim/mapping/routing/packet_links.h"
#include "sim/mapping/routing/switch_fifos.h"
#include "sim/support/wording.h"

namespace aiestall {
namespace {

class Router {
public:
    Router(Image& image, Diagnostics& diagnostics)
        : image_(image), diagnostics_(diagnostics), grid_(image.device) {}

    void run() {
        std::vector<RouteRequest> requests;
        for (const FlowId id : image_.flows.ids()) {
            const Flow& flow = image_.flows[id];
            if (image_.is_cascade(id) || !flow.source.agent || flow.sinks.empty()) {
                build_plain_link(image_, id);
            } else if (!flow.packet_id) {
                flows_.push_back(id);
                requests.push_back(request_for(flow));
            }
        }
        const std::size_t circuits = flows_.size();
        std::vector<std::map<FlowId, Route>> groups;
        for (const std::vector<FlowId>& group : packet_groups(image_)) {
            flows_.push_back(group.front());
            requests.push_back(request_for_packets(group, groups.emplace_back()));
        }
        if (flows_.empty()) return;
        const PathFinder finder(grid_, requests);
        if (!is_complete(finder)) return;
        SwitchFifos fifos(grid_, finder);
        for (std::size_t index = 0; index < flows_.size(); ++index) {
            const Route& route = finder.routes()[index];
            if (index < circuits) {
                build_links(image_, flows_[index], route,
                            take_fifos(image_.flows[flows_[index]], route, fifos));
                continue;
            }
            groups[index - circuits].try_emplace(flows_[index], route);
            build_packet_links(image_, groups[index - circuits]);
        }
    }

private:
    [[nodiscard]] Pin pin_of(const Endpoint& end) const {
        if (end.agent.core()) return {grid_.of(image_.cores[end.agent.core()].tile)};
        if (end.agent.channel()) return {grid_.of(image_.channels[end.agent.channel()].tile)};
        const IoPort& io = image_.io_ports[end.agent.io()];
        // A channel to the programmable logic is 64 bits wide.
        Pin pin{.channels = divide_up(io.beat_words, 2U),
                .way = io.is_input ? SwitchGrid::from_pl : SwitchGrid::to_pl};
        if (io.uses_ddr())
            pin = {.channels = 1, .way = io.is_input ? SwitchGrid::from_noc : SwitchGrid::to_noc};
        pin.barred_columns = io.barred_columns;
        if (io.column) pin.at = SwitchGrid::of_shim(*io.column);
        return pin;
    }

    [[nodiscard]] bool can_loop_back(AgentId from, AgentId to) const {
        if (image_.device.switch_loopback == Loopback::any || from.kind != to.kind || from.io())
            return true;
        return from.channel() &&
               image_.channels[from.channel()].number == image_.channels[to.channel()].number;
    }

    [[nodiscard]] RouteRequest request_for(const Flow& flow) const {
        RouteRequest request{pin_of(flow.source)};
        for (const Endpoint& sink : flow.sinks) {
            request.sinks.push_back(pin_of(sink));
            request.sinks.back().needs_detour = !can_loop_back(flow.source.agent, sink.agent);
        }
        request.given = given_route(flow, request);
        return request;
    }

    /// Several flows each take their shortest way, which goes to `routes`, and together one link of
    /// each wire. A flow that is alone negotiates as any other.
    [[nodiscard]] RouteRequest request_for_packets(const std::vector<FlowId>& group,
                                                   std::map<FlowId, Route>& routes) const {
        RouteRequest together = request_for(image_.flows[group.front()]);
        if (group.size() == 1) return together;
        Route shared{{{*together.source.at}}};
        std::set<SwitchGrid::Wire> wires;
        for (const FlowId id : group) {
            const Route& route = routes[id] =
                PathFinder(grid_, {request_for(image_.flows[id])}).routes().front();
            if (route.crossings.empty()) shared.crossings.clear();
            for (const Route::Use use : route.uses) {
                if (wires.insert(use.wire).second) shared.uses.push_back(use);
            }
        }
        together.given = shared;
        return together;
    }

    /// The tree of a flow's given routes, if each still leads from its source to its sink.
    [[nodiscard]] std::optional<Route> given_route(const Flow& flow,
                                                   const RouteRequest& request) const {
        if (!request.source.at) return {};
        Route route{{{*request.source.at}}};
        if (request.source.channels > 0)
            route.uses.push_back({SwitchGrid::wire(*request.source.at, request.source.way),
                                  request.source.channels});
        std::map<std::pair<std::size_t, char>, std::size_t> steps;
        for (std::size_t sink = 0; sink < flow.sinks.size(); ++sink) {
            const std::optional<GivenRoute>& given = flow.sinks[sink].route;
            if (!given || (given->starts_in_shim ? SwitchGrid::of_shim(given->from.column)
                                                 : grid_.of(given->from)) != request.source.at)
                return {};
            std::size_t crossing = 0;
            for (const char letter : given->path) {
                const auto way =
                    static_cast<SwitchGrid::Way>(std::string_view("nsew").find(letter));
                const SwitchGrid::Switch at = route.crossings[crossing].at;
                if (grid_.capacity(SwitchGrid::wire(at, way)) == 0) return {};
                const auto [next, is_new] =
                    steps.try_emplace({crossing, letter}, route.crossings.size());
                if (is_new) {
                    route.crossings.push_back({grid_.neighbour(at, way), crossing});
                    route.uses.push_back({SwitchGrid::wire(at, way)});
                }
                crossing = next->second;
            }
            const Pin& end = request.sinks[sink];
            if (end.at != route.crossings[crossing].at) return {};
            route.sinks.push_back(crossing);
            if (end.channels > 0)
                route.uses.push_back({SwitchGrid::wire(*end.at, end.way), end.channels});
        }
        return route;
    }

    bool is_complete(const PathFinder& finder) {
        const std::optional<SwitchGrid::Wire> jam = finder.congestion();
        std::vector<std::string> rivals;
        Location last_rival;
        bool complete = !jam;
        for (std::size_t index = 0; index < flows_.size(); ++index) {
            const Route& route = finder.routes()[index];
            const Label& net = image_.labels[image_.flows[flows_[index]].label];
            if (route.crossings.empty()) {
                diagnostics_.add(
                    {net.where, fmt::format("no route at all joins the ends of net '{}'", net.name),
                     "check the device's counts of links and of PLIO channels", Severity::error,
                     "route"});
                complete = false;
            }
            if (!jam || std::ranges::count(route.uses, *jam, &Route::Use::wire) == 0) continue;
            rivals.push_back(net.name);
            last_rival = net.where;
        }
        if (jam) report_jam(*jam, finder.load(*jam), rivals, last_rival);
        return complete;
    }

    void report_jam(SwitchGrid::Wire wire, unsigned load, const std::vector<std::string>& nets,
                    const Location& where) {
        const SwitchGrid::Switch at = wire / SwitchGrid::kWays;
        const unsigned way = wire % SwitchGrid::kWays;
        const std::string demand =
            fmt::format("it has {}, and nets {} need {}", grid_.capacity(wire), join(nets), load);
        if (way >= SwitchGrid::from_noc) {
            return diagnostics_.add(
                {where,
                 fmt::format("too many GMIO channels in column {}, {} the array: {}", at,
                             way == SwitchGrid::to_noc ? "out of" : "into", demand),
                 "leave a port's 'column' open, or use fewer", Severity::error, "channels"});
        }
        if (way >= SwitchGrid::from_pl) {
            return diagnostics_.add(
                {where,
                 fmt::format("too many PLIO channels in column {}, {} the array: {}", at,
                             way == SwitchGrid::to_pl ? "out of" : "into", demand),
                 "a 128-bit port takes two; narrow a port, leave its 'column' open, or use fewer",
                 Severity::error, "channels"});
        }
        diagnostics_.add(
            {where,
             fmt::format("cannot route: the switch of {} is congested in its links to the {}: {}",
                         grid_.describe(at), std::array{"north", "south", "east", "west"}[way],
                         demand),
             "no way round was found; spread the kernels over more columns, or leave PLIO columns "
             "open",
             Severity::error, "route"});
    }

    std::vector<unsigned> take_fifos(const Flow& flow, const Route& route, SwitchFifos& fifos) {
        std::vector<unsigned> detours(flow.sinks.size());
        for (std::size_t sink = 0; sink < flow.sinks.size(); ++sink) {
            for (unsigned count = 0; count < flow.sinks[sink].switch_fifos; ++count) {
                if (const std::optional<unsigned> distance = fifos.take(route, sink)) {
                    detours[sink] += 2 * *distance;
                    continue;
                }
                const Label& net = image_.labels[flow.sinks[sink].net];
                diagnostics_.add(
                    {net.where, fmt::format("no switch FIFO is left for net '{}'", net.name),
                     fmt::format("a 'fifo_depth' of {} or more takes a DMA FIFO instead",
                                 image_.device.dma_fifo_threshold_words),
                     Severity::error, "route"});
                break;
            }
        }
        return detours;
    }

    Image& image_;
    Diagnostics& diagnostics_;
    SwitchGrid grid_;
    std::vector<FlowId> flows_;  // Those that go through switches.
};

}  // namespace

void route(Image& image, Diagnostics& diagnostics) { Router(image, diagnostics).run(); }

}  // namespace aiestall
