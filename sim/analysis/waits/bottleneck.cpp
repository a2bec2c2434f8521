#include "sim/analysis/waits/bottleneck.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "sim/analysis/ddr/ddr_analysis.h"
#include "sim/analysis/names.h"
#include "sim/support/wording.h"

namespace aiestall {
namespace {

// The gaps between descriptors make a net a little busier than a port of the same rate.
constexpr double kNetAllowance = 0.95;
// Among equals the cause is the one furthest along the waits.
constexpr double kTie = 0.995;

constexpr double kSaturated = 0.9;

AgentId last_to_finish(const Waits& waits) {
    AgentId last;
    std::pair<Cycle, double> latest;
    for (const auto& [agent, counters] : waits.outcome.agents) {
        const bool is_output = agent.io() && !waits.image.io_ports[agent.io()].is_input;
        const bool is_handwritten = waits.image.is_handwritten;
        if (!agent.core() && !is_output && !(is_handwritten && (agent.channel() || agent.io())))
            continue;
        // There the cores and channels may loop for ever, so none need be last: the busiest is
        // taken.
        const std::pair end(is_handwritten ? 0 : counters.finished_at.value_or(kNever),
                            waits.busy_cycles(agent));
        if (last && end <= latest) continue;
        last = agent;
        latest = end;
    }
    return last;
}

KernelId heaviest_kernel(const Waits& waits, CoreId core) {
    return std::ranges::max(waits.image.cores[core].kernels, {}, [&](KernelId kernel) {
        return waits.outcome.kernels[kernel.index].own_cycles();
    });
}

class CulpritSearch {
public:
    explicit CulpritSearch(const Waits& waits) : waits_(waits), image_(waits.image) {}

    RootCause run() {
        std::vector<AgentId> path;
        AgentId next = last_to_finish(waits_);
        for (; next && std::ranges::count(path, next) == 0;
             next = waits_.longest_wait(next).peer.agent)
            path.push_back(next);
        RootCause busiest = busiest_of(path);
        const bool is_core_bound =
            busiest.culprit.agent.core() && !busiest.stream &&
            busiest.busy_cycles >= kSaturated * static_cast<double>(waits_.outcome.cycles);
        if (path.size() > 1 && path.back().controller() && !is_core_bound) {
            // A controller has work whenever anyone waits for it, even just for the trip.
            const AgentId port = path[path.size() - 2];
            const DdrLimit limit = describe_ddr_port(image_, waits_.outcome, port.io()).limit;
            const AgentId culprit = limit == DdrLimit::dram ? path.back() : port;
            if (limit >= DdrLimit::noc) return {{culprit}, {}, waits_.busy_cycles(culprit)};
        }
        if (!next || !has_slack(busiest, waits_)) return busiest;
        // Nobody works all the time, so the pace is set by those at the end, who wait for one
        // another.
        const RootCause in_loop = busiest_of({std::ranges::find(path, next), path.end()});
        return in_loop.culprit.agent ? in_loop : busiest;
    }

private:
    RootCause busiest_of(const std::vector<AgentId>& agents) {
        best_ = {};
        most_ = 0;
        for (const AgentId agent : agents) {
            if (agent.core()) consider_streams(agent);
            if (agent.channel()) {
                consider({{agent},
                          image_.links[image_.channels[agent.channel()].link].flow,
                          waits_.busy_cycles(agent)});
            } else if (agent.core() || agent.io()) {
                consider(
                    {{agent, agent.core() ? heaviest_kernel(waits_, agent.core()) : KernelId{}},
                     {},
                     waits_.busy_cycles(agent)});
            }
        }
        return best_;
    }
    // A core's port moves a word a cycle.
    void consider_streams(AgentId core) {
        for (const StreamPort& port : image_.stream_ports) {
            if (port.is_cascade || image_.kernels[port.kernel].core != core.core()) continue;
            consider({{core, port.kernel, port.label},
                      image_.links[port.link].flow,
                      static_cast<double>(waits_.outcome.link_delivered[port.link.index])});
        }
    }

    void consider(const RootCause& candidate) {
        const double load = candidate.busy_cycles * (candidate.stream ? kNetAllowance : 1);
        if (load >= most_ * kTie) best_ = candidate;
        most_ = std::max(most_, load);
    }

    const Waits& waits_;
    const Image& image_;
    RootCause best_;
    double most_ = 0;
};

std::string pace_of(const RootCause& cause, const Waits& waits) {
    const AgentId agent = cause.culprit.agent;
    if (agent.core() && !cause.stream && waits.image.is_handwritten)
        return "is on a core that works for " + counted(std::llround(cause.busy_cycles), "cycle");
    if (cause.stream && waits.image.is_handwritten && !sets_the_pace(cause, waits))
        return "is the busiest part of a run that is mostly latency";
    if (agent.core() && !cause.stream) {
        const std::uint64_t iterations =
            std::max<std::uint64_t>(waits.of(agent).iterations.count, 1);
        return fmt::format(
            "works for {} an iteration",
            counted(std::llround(cause.busy_cycles / static_cast<double>(iterations)), "cycle"));
    }
    if (cause.stream) return "carries all that a stream can";
    if (const ControllerId id = agent.controller()) {
        const Memory& memory = waits.image.device.controllers[id].memory;
        const ControllerResult figures = describe_controller(
            {"", memory}, waits.outcome.controllers.at(id),
            waits.image.device.clock.time_of(waits.outcome.cycles) / memory.tck_ps);
        return fmt::format("moves {:.0f} % of its peak, with {:.0f} % row hits",
                           figures.percent_of_peak, figures.row_hit_percent);
    }
    const IoPort& io = waits.image.io_ports[agent.io()];
    if (io.uses_ddr())
        return "is limited by " +
               describe_ddr_port(waits.image, waits.outcome, agent.io()).limit_in_words;
    const Words words =
        std::max<Words>(std::min(waits.of(agent).words, io.needed_words.value_or(kEndless)), 1);
    return (io.is_input ? "brings " : "takes ") +
           word_rate(cause.busy_cycles / static_cast<double>(words));
}

std::string story_of(const RootCause& cause, const Waits& waits, const std::string& culprit) {
    constexpr std::size_t kMostSteps = 3;
    const auto& [victim, debt] = cause.chain.front();
    const CoreState state = waits.state_of(debt.resource);
    Cycle lost = 0;
    for (const KernelId kernel : waits.image.cores[victim.core()].kernels)
        lost += waits.outcome.kernels[kernel.index].cycles[state];
    const auto percent =
        100 * static_cast<double>(lost) /
        static_cast<double>(waits.of(victim).finished_at.value_or(waits.outcome.cycles));
    std::string story =
        fmt::format("{} loses {:.0f} % of its time on {}",
                    name_of(waits.image, waits.peers.role(debt.resource, victim)), percent,
                    state == CoreState::cascade  ? "the cascade"
                    : state == CoreState::stream ? "a stream"
                                                 : "locks");
    std::vector<std::string> between;
    for (const auto& [agent, wait] : cause.chain) {
        if (agent == victim) continue;
        if (waits.is_principal(agent))
            between.push_back(name_of(waits.image, waits.peers.role(wait.resource, agent)));
        if (agent.junction() && wait.resource.kind == Resource::Kind::room)
            between.push_back(phrase_for(waits.image, {agent}));
    }
    between.erase(std::unique(between.begin(), between.end()), between.end());
    if (between.empty())
        return fmt::format("{}, waiting for {}, which {}.", story, culprit, pace_of(cause, waits));
    if (between.size() > kMostSteps)
        between = {fmt::format("{}, by way of {} more,", between.front(), between.size() - 1)};
    story += fmt::format(" because {} waits for ", between.front());
    for (std::size_t step = 1; step < between.size(); ++step)
        story += between[step] + ", which waits for ";
    return fmt::format("{}{}, which {}.", story, culprit, pace_of(cause, waits));
}

}  // namespace

bool sets_the_pace(const RootCause& cause, const Waits& waits) {
    return 3 * cause.busy_cycles >= 2 * static_cast<double>(waits.outcome.cycles);
}

bool has_slack(const RootCause& cause, const Waits& waits) {
    const Image& image = waits.image;
    if (waits.outcome.status != Status::finished || image.iterations == 1 || image.cores.empty())
        return false;
    return cause.busy_cycles <
           kSaturated * *period_of(image, waits.outcome) * static_cast<double>(image.iterations);
}

RootCause find_root_cause(const Waits& waits) {
    RootCause cause = CulpritSearch(waits).run();
    std::map<AgentId, Waits::PeerWait> debts;
    for (const auto& entry : waits.outcome.agents)
        debts[entry.first] = waits.longest_wait(entry.first);
    for (const auto& [core, debt] : debts) {
        if (!core.core() ||
            (!cause.chain.empty() && debt.cycles <= cause.chain.front().second.cycles))
            continue;
        std::vector<std::pair<AgentId, Waits::PeerWait>> chain;
        std::set<AgentId> seen;
        AgentId agent = core;
        for (; agent && agent != cause.culprit.agent && seen.insert(agent).second;
             agent = debts.at(agent).peer.agent)
            chain.emplace_back(agent, debts.at(agent));
        if (agent == cause.culprit.agent && !chain.empty()) cause.chain = std::move(chain);
    }
    return cause;
}

Bottleneck describe(const RootCause& cause, const Waits& waits) {
    // AMD's guidance rules report a kind of stall from this share on (UG1315).
    constexpr double kNoticeableShare = 0.2;
    const AgentId agent = cause.culprit.agent;
    if (!agent) return {};
    const Image& image = waits.image;
    const auto cycles = static_cast<double>(std::max<Cycle>(waits.outcome.cycles, 1));
    Bottleneck bottleneck{
        cause.stream ? image.name(image.flows[cause.stream].label) : name_of(image, cause.culprit),
        fmt::format("{} is busy for {:.0f} % of the run",
                    cause.stream         ? "the net"
                    : agent.core()       ? "its core"
                    : agent.controller() ? "the controller"
                                         : "the port",
                    100 * cause.busy_cycles / cycles)};
    if (const std::string& origin =
            cause.stream ? image.labels[image.flows[cause.stream].label].origin : "";
        !origin.empty())
        bottleneck.reason += "; it runs from " + origin;
    if (!cause.chain.empty() &&
        static_cast<double>(cause.chain.front().second.cycles) >= kNoticeableShare * cycles) {
        bottleneck.cause = story_of(cause, waits, (cause.stream ? "net " : "") + bottleneck.name);
    }
    for (const auto& [waiter, debt] : cause.chain) {
        const Peer role = waits.peers.role(debt.resource, waiter);
        bottleneck.chain.push_back({phrase_for(image, role), port_name(image, role),
                                    phrase_for(image, debt.peer), waits.state_of(debt.resource),
                                    debt.cycles});
    }
    return bottleneck;
}

}  // namespace aiestall
