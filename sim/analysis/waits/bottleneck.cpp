#include "sim/analysis/waits/bottleneck.h"

#include <algorithm>
#include <set>

#include "sim/analysis/ddr/ddr_analysis.h"
#include "sim/analysis/names.h"
#include "sim/analysis/period.h"

namespace aiestall {
namespace {

// The gaps between descriptors make a net a little busier than a port of the same rate.
constexpr double kNetAllowance = 0.95;
// Among equals the cause is the one furthest along the waits.
constexpr double kTie = 0.995;

constexpr double kSaturated = 0.9;

AgentId last_to_finish(const WaitGraph& waits) {
    AgentId last;
    std::pair<Cycle, double> latest;
    for (const auto& [agent, counters] : waits.outcome.agents) {
        // A master beside kernels only disturbs them.
        if (agent.io() && waits.image.io_ports[agent.io()].kind == IoKind::ddr_master &&
            !waits.image.cores.empty())
            continue;
        const bool is_output = agent.io() && !waits.image.io_ports[agent.io()].is_input;
        // Where the work is fixed, cores and channels may loop for ever, so none need be last: the
        // busiest is taken.
        const bool may_be_endless = waits.image.ending.has_fixed_work();
        if (!agent.core() && !is_output && !(may_be_endless && (agent.channel() || agent.io())))
            continue;
        const std::pair end(may_be_endless ? 0 : counters.finished_at.value_or(kNever),
                            waits.busy_cycles(agent));
        if (last && end <= latest) continue;
        last = agent;
        latest = end;
    }
    return last;
}

KernelId heaviest_kernel(const WaitGraph& waits, CoreId core) {
    return std::ranges::max(waits.image.cores[core].kernels, {}, [&](KernelId kernel) {
        return waits.outcome.kernels[kernel.index].own_cycles();
    });
}

Bottleneck busiest_host(const WaitGraph& waits) {
    Bottleneck busiest;
    for (const HostId id : waits.image.hosts.ids()) {
        const double busy = waits.busy_cycles(AgentId::of(id));
        if (busy > busiest.busy_cycles) busiest = {{}, {AgentId::of(id)}, {}, busy};
    }
    return busiest;
}

Cycle cycles_on_ddr(const WaitGraph& waits, AgentId port) {
    Cycle cycles = 0;
    for (const Wait& wait : waits.of(port).waits)
        cycles += waits.peer_of(wait.resource, port).agent.controller() ? wait.cycles : 0;
    return cycles;
}

/// For a port that DDR limits: its controller, if most of each trip is spent there. Else the port,
/// which is as busy as it can be while its bursts are under way.
Bottleneck blame_for_ddr(const WaitGraph& waits, AgentId port, AgentId controller) {
    if (describe_ddr_port(waits.image, waits.outcome, port.io()).limit == DdrLimit::dram)
        return {{}, {controller}, {}, waits.busy_cycles(controller)};
    return {
        {}, {port}, {}, waits.busy_cycles(port) + static_cast<double>(cycles_on_ddr(waits, port))};
}

bool is_limited_by_ddr(const WaitGraph& waits, IoPortId port) {
    return waits.image.io_ports[port].uses_ddr() &&
           describe_ddr_port(waits.image, waits.outcome, port).limit >= DdrLimit::noc;
}

Bottleneck slowest_of_ddr(const WaitGraph& waits) {
    Bottleneck slowest;
    Cycle longest = 0;
    for (const IoPortId id : waits.image.ddr_ports()) {
        const AgentId port = AgentId::of(id);
        if (!is_limited_by_ddr(waits, id) || cycles_on_ddr(waits, port) <= longest) continue;
        longest = cycles_on_ddr(waits, port);
        slowest = blame_for_ddr(waits, port,
                                AgentId::of(waits.image.io_ports[id].ddr.controllers.front()));
    }
    return slowest;
}

class CulpritSearch {
public:
    explicit CulpritSearch(const WaitGraph& waits) : waits_(waits), image_(waits.image) {}

    Bottleneck run() {
        std::vector<AgentId> path;
        AgentId next = last_to_finish(waits_);
        for (; next && std::ranges::count(path, next) == 0;
             next = waits_.longest_wait(next).peer.agent)
            path.push_back(next);
        Bottleneck busiest = busiest_of(path);
        if (Bottleneck host = busiest_host(waits_);
            host.busy_cycles >
            std::max(busiest.busy_cycles, 0.5 * static_cast<double>(waits_.outcome.cycles)))
            return host;
        const bool is_core_bound =
            busiest.culprit.agent.core() && !busiest.stream &&
            busiest.busy_cycles >= kSaturated * static_cast<double>(waits_.outcome.cycles);
        if (path.size() > 1 && path.back().controller() && !is_core_bound) {
            // A controller has work whenever anyone waits for it, even just for the trip.
            const AgentId port = path[path.size() - 2];
            if (is_limited_by_ddr(waits_, port.io()))
                return blame_for_ddr(waits_, port, path.back());
        }
        if (!next || !has_slack(busiest, waits_)) return busiest;
        // Nobody works all the time, so the pace is set by those at the end, who wait for one
        // another.
        const Bottleneck in_loop = busiest_of({std::ranges::find(path, next), path.end()});
        return in_loop.culprit.agent ? in_loop : busiest;
    }

    Bottleneck busiest_of(const std::vector<AgentId>& agents) {
        best_ = {};
        most_ = 0;
        for (const AgentId agent : agents) {
            if (agent.core()) consider_streams(agent);
            if (agent.channel()) {
                consider({{},
                          {agent},
                          image_.links[image_.channels[agent.channel()].link].flow,
                          waits_.busy_cycles(agent)});
            } else if (agent.core() || agent.io()) {
                consider(
                    {{},
                     {agent, agent.core() ? heaviest_kernel(waits_, agent.core()) : KernelId{}},
                     {},
                     waits_.busy_cycles(agent)});
            }
        }
        return best_;
    }

private:
    // A core's port moves a word a cycle.
    void consider_streams(AgentId core) {
        for (const StreamPort& port : image_.stream_ports) {
            if (port.is_cascade || image_.kernels[port.kernel].core != core.core()) continue;
            consider({{},
                      {core, port.kernel, port.label},
                      image_.links[port.link].flow,
                      static_cast<double>(waits_.outcome.link_delivered[port.link.index])});
        }
    }

    void consider(const Bottleneck& candidate) {
        const double load = candidate.busy_cycles * (candidate.stream ? kNetAllowance : 1);
        if (load >= most_ * kTie) best_ = candidate;
        most_ = std::max(most_, load);
    }

    const WaitGraph& waits_;
    const Image& image_;
    Bottleneck best_;
    double most_ = 0;
};

std::vector<Bottleneck::Cause> chain_to(AgentId culprit, const WaitGraph& waits) {
    std::map<AgentId, PeerWait> longest;
    for (const auto& entry : waits.outcome.agents)
        longest[entry.first] = waits.longest_wait(entry.first);
    std::vector<Bottleneck::Cause> best;
    for (const auto& [core, first] : longest) {
        if (!core.core() || (!best.empty() && first.cycles <= best.front().wait.cycles)) continue;
        std::vector<Bottleneck::Cause> chain;
        std::set<AgentId> seen;
        AgentId agent = core;
        for (; longest.contains(agent) && agent != culprit && seen.insert(agent).second;
             agent = chain.back().wait.peer.agent) {
            const PeerWait& wait = longest.at(agent);
            chain.push_back({waits.peers.role(wait.resource, agent), wait,
                             waits.state_of(wait.resource), waits.is_principal(agent)});
        }
        if (agent == culprit && !chain.empty()) best = std::move(chain);
    }
    return best;
}

std::vector<Bottleneck::ArbiterHold> longest_holds(const WaitGraph& waits) {
    constexpr std::size_t kMost = 8;
    std::vector<Bottleneck::ArbiterHold> holds;
    for (const JunctionId id : waits.image.junctions.ids()) {
        for (const PacketHold& hold : waits.of(AgentId::of(id)).holds) {
            if (hold.cycles > 0) holds.push_back({id, hold});
        }
    }
    std::ranges::stable_sort(holds, std::greater{},
                             [](const auto& held) { return held.hold.cycles; });
    holds.resize(std::min(holds.size(), kMost));
    return holds;
}

Bottleneck explained(Bottleneck found, const WaitGraph& waits) {
    const Image& image = waits.image;
    found.name =
        found.stream ? image.name(image.flows[found.stream].label) : name_of(image, found.culprit);
    if (waits.outcome.status == Status::deadlock || !found.culprit.agent) return found;
    found.chain = chain_to(found.culprit.agent, waits);
    found.packet_holds = longest_holds(waits);
    return found;
}

}  // namespace

LimitKind kind_of(const Bottleneck& bottleneck, const WaitGraph& waits) {
    const AgentId agent = bottleneck.culprit.agent;
    if (bottleneck.stream) return LimitKind::stream;
    if (agent.core()) return LimitKind::core;
    if (agent.host()) return LimitKind::host;
    return agent.controller() || is_limited_by_ddr(waits, agent.io()) ? LimitKind::ddr
                                                                      : LimitKind::stream;
}

bool rests(const Bottleneck& bottleneck, const WaitGraph& waits) {
    const Ending& ending = waits.image.ending;
    if (waits.outcome.status != Status::finished || ending.iterations == 1 ||
        waits.image.cores.empty())
        return false;
    return bottleneck.busy_cycles < kSaturated * *period_of(waits.image, waits.outcome) *
                                        static_cast<double>(ending.iterations);
}

bool has_slack(const Bottleneck& bottleneck, const WaitGraph& waits) {
    return !waits.image.ending.has_fixed_work() && rests(bottleneck, waits);
}

Bottleneck find_bottleneck(const WaitGraph& waits) {
    return explained(CulpritSearch(waits).run(), waits);
}

std::vector<Bottleneck> other_suspects(const Bottleneck& found, const WaitGraph& waits) {
    Bottleneck core;
    std::vector<AgentId> movers;
    for (const auto& entry : waits.outcome.agents) {
        const AgentId agent = entry.first;
        if (agent.channel() || (agent.io() && !waits.image.io_ports[agent.io()].uses_ddr()))
            movers.push_back(agent);
        if (agent.core() && waits.busy_cycles(agent) > core.busy_cycles)
            core = {
                {}, {agent, heaviest_kernel(waits, agent.core())}, {}, waits.busy_cycles(agent)};
    }
    std::vector<Bottleneck> suspects;
    for (const Bottleneck& suspect :
         {slowest_of_ddr(waits), core, CulpritSearch(waits).busiest_of(movers),
          busiest_host(waits)}) {
        if (suspect.culprit.agent && kind_of(suspect, waits) != kind_of(found, waits))
            suspects.push_back(explained(suspect, waits));
    }
    std::ranges::stable_sort(suspects, std::greater{}, &Bottleneck::busy_cycles);
    return suspects;
}

}  // namespace aiestall
