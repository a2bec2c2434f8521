#include "sim/mapping/routing/path_finder.h"

#include <algorithm>
#include <limits>
#include <numeric>
#include <queue>

namespace aiestall {
namespace {

using Switch = SwitchGrid::Switch;
using Wire = SwitchGrid::Wire;

constexpr double kImpossible = std::numeric_limits<double>::infinity();
constexpr int kMostRounds = 600;
constexpr int kMostRoundsWithoutGain = 150;
constexpr double kPressureGrowth = 1.15;
constexpr double kMostPressure = 30;
constexpr double kHistoryStep = 0.5;

}  // namespace

PathFinder::PathFinder(const SwitchGrid& grid, const std::vector<RouteRequest>& requests)
    : grid_(grid),
      routes_(requests.size()),
      load_(std::size_t{grid.switches()} * SwitchGrid::kWays),
      history_(load_.size()) {
    for (Wire wire = 0; wire < load_.size(); ++wire) capacity_.push_back(grid.capacity(wire));
    unsigned least_excess = ~0U;
    for (int round = 0, last_gain = 0;
         round < kMostRounds && round < last_gain + kMostRoundsWithoutGain; ++round) {
        for (std::size_t index = 0; index < requests.size(); ++index) {
            Route& route = routes_[index];
            if (round > 0 && std::ranges::none_of(
                                 route.uses, [&](Route::Use use) { return is_overfull(use.wire); }))
                continue;
            for (const Route::Use use : route.uses) load_[use.wire] -= use.links;
            route = requests[index].given ? *requests[index].given : find_route(requests[index]);
            if (!requests[index].given) continue;
            for (const Route::Use use : route.uses) load_[use.wire] += use.links;
        }
        unsigned excess = 0;
        for (Wire wire = 0; wire < load_.size(); ++wire) {
            if (!is_overfull(wire)) continue;
            excess += load_[wire] - capacity_[wire];
            history_[wire] += kHistoryStep;
        }
        if (excess == 0) return;
        if (excess < least_excess) last_gain = round;
        least_excess = std::min(least_excess, excess);
        pressure_ = std::min(pressure_ * kPressureGrowth, kMostPressure);
    }
}

std::optional<Wire> PathFinder::congestion() const {
    std::optional<Wire> worst;
    for (Wire wire = 0; wire < load_.size(); ++wire) {
        if (is_overfull(wire) && (!worst || history_[wire] > history_[*worst])) worst = wire;
    }
    return worst;
}

double PathFinder::price(Wire wire, unsigned links) const {
    // Among paths of one length it takes the emptier, but never a longer one for that alone.
    constexpr double kCrowding = 1e-4;
    if (capacity_[wire] < links) return kImpossible;
    const unsigned load = load_[wire] + links;
    const unsigned excess = load - std::min(load, capacity_[wire]);
    return (1 + history_[wire]) * (1 + pressure_ * excess) + kCrowding * load;
}

double PathFinder::shim_price(const Pin& open, Switch at) const {
    const double cost = price(SwitchGrid::wire(at, open.way), open.channels);
    return cost != kImpossible && std::ranges::count(open.barred_columns, static_cast<int>(at)) > 0
               ? kImpossible
               : cost;
}

double PathFinder::exit_price(const Pin& sink, Switch at) const {
    if (sink.at) return sink.at == at ? 0 : kImpossible;
    return shim_price(sink, at);
}

Route PathFinder::find_route(const RouteRequest& request) {
    Route route;
    std::size_t booked = 0;
    const Pin& source = request.source;
    if (source.at) route.crossings.push_back({*source.at});
    if (source.at && source.channels > 0)
        route.uses.push_back({SwitchGrid::wire(*source.at, source.way), source.channels});
    route.sinks.resize(request.sinks.size());
    std::vector<std::size_t> open(request.sinks.size());
    std::iota(open.begin(), open.end(), 0);
    while (!open.empty()) {
        if (!grow(route, request, open))
            return {.uses = {route.uses.begin(),
                             route.uses.begin() + static_cast<std::ptrdiff_t>(booked)}};
        for (; booked < route.uses.size(); ++booked)
            load_[route.uses[booked].wire] += route.uses[booked].links;
    }
    return route;
}

bool PathFinder::grow(Route& route, const RouteRequest& request, std::vector<std::size_t>& open) {
    struct Goal {
        double cost = kImpossible;
        std::size_t sink = 0;
        Switch at = 0;
        std::optional<std::size_t> crossing;
    } goal;
    const auto consider = [&](Switch at, double cost, std::optional<std::size_t> crossing) {
        for (const std::size_t sink : open) {
            if (crossing == 0U && request.sinks[sink].needs_detour) continue;
            const double total = cost + exit_price(request.sinks[sink], at);
            if (total < goal.cost) goal = {total, sink, at, crossing};
        }
    };
    using Entry = std::pair<double, Switch>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> frontier;
    steps_.assign(grid_.switches(), {kImpossible});
    const auto reach = [&](Switch at, const Step& step) {
        if (step.cost >= steps_[at].cost) return;
        steps_[at] = step;
        frontier.emplace(step.cost, at);
    };
    const auto spread = [&](Switch at, double cost, std::optional<std::size_t> crossing) {
        consider(at, cost, crossing);
        for (const SwitchGrid::Way way : SwitchGrid::kDirections) {
            const Wire wire = SwitchGrid::wire(at, way);
            if (capacity_[wire] > 0)
                reach(grid_.neighbour(at, way), {cost + price(wire, 1), way, crossing});
        }
    };
    for (std::size_t index = 0; index < route.crossings.size(); ++index)
        spread(route.crossings[index].at, 0, index);
    for (Switch at = 0; route.crossings.empty() && at < grid_.switches(); ++at) {
        reach(at, {shim_price(request.source, at)});
    }
    while (!frontier.empty() && frontier.top().first < goal.cost) {
        const auto [cost, at] = frontier.top();
        frontier.pop();
        if (cost == steps_[at].cost) spread(at, cost, {});
    }
    if (goal.cost == kImpossible) return false;
    route.sinks[goal.sink] =
        goal.crossing ? *goal.crossing : trace_back(route, goal.at, request.source);
    if (const unsigned channels = request.sinks[goal.sink].channels)
        route.uses.push_back({SwitchGrid::wire(goal.at, request.sinks[goal.sink].way), channels});
    std::erase(open, goal.sink);
    return true;
}

std::size_t PathFinder::trace_back(Route& route, Switch at, const Pin& source) const {
    const Step& step = steps_[at];
    std::size_t parent = 0;
    if (!step.came) {
        route.uses.push_back({SwitchGrid::wire(at, source.way), source.channels});
    } else {
        const Switch before = grid_.neighbour(at, SwitchGrid::opposite(*step.came));
        parent = step.from_crossing ? *step.from_crossing : trace_back(route, before, source);
        route.uses.push_back({SwitchGrid::wire(before, *step.came)});
    }
    route.crossings.push_back({at, parent});
    return route.crossings.size() - 1;
}

}  // namespace aiestall
