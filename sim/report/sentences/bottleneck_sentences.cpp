#include "sim/report/sentences/bottleneck_sentences.h"

#include <fmt/format.h>

#include <cmath>

#include <span>
#include "sim/analysis/names.h"
#include "sim/report/figures.h"
#include "sim/support/wording.h"

namespace aiestall {
namespace {

std::string pace_of(const Run& run) {
    const Bottleneck& bottleneck = run.result.bottleneck;
    const AgentId agent = bottleneck.culprit.agent;
    const bool has_fixed_work = run.image.ending.has_fixed_work();
    if (bottleneck.stream)
        return has_fixed_work && !bottleneck.sets_the_pace(run.result.cycles)
                   ? "is the busiest part of a run that is mostly latency"
                   : "carries all that a stream can";
    if (const ControllerId id = agent.controller()) {
        const ControllerResult& figures = run.result.controllers[id.index];
        if (figures.counters.is_outside)
            return fmt::format("has a request open for {:.0f} % of the run", figures.busy_percent);
        return fmt::format("moves {:.0f} % of its peak, with {:.0f} % row hits",
                           figures.percent_of_peak, figures.row_hit_percent);
    }
    if (agent.host())
        return has_fixed_work ? "sets its transfers up one after another"
                              : "takes its time for each transfer or update";
    const AgentCounters& counters = run.outcome.agents.at(agent);
    if (agent.core() && has_fixed_work)
        return "is on a core that works for " +
               counted(std::llround(bottleneck.busy_cycles), "cycle");
    if (agent.core()) {
        const auto iterations =
            static_cast<double>(std::max<std::uint64_t>(counters.iterations.count, 1));
        return fmt::format(
            "{}works for {} an iteration",
            run.image.cores[agent.core()].kernels.size() > 1 ? "shares a core that " : "",
            counted(std::llround(bottleneck.busy_cycles / iterations), "cycle"));
    }
    const IoPort& io = run.image.io_ports[agent.io()];
    if (io.uses_ddr()) return "is limited by " + ddr_limit_phrase(run, agent.io());
    if (counters.words == 0) return io.is_input ? "has brought no word" : "has taken no word";
    const Words words =
        std::max<Words>(std::min(counters.words, io.needed_words.value_or(kEndless)), 1);
    return (io.is_input ? "brings " : "takes ") +
           word_rate(bottleneck.busy_cycles / static_cast<double>(words));
}

std::string story_of(const Run& run) {
    constexpr std::size_t kMostSteps = 3;
    const Bottleneck& bottleneck = run.result.bottleneck;
    const Bottleneck::Cause& victim = bottleneck.chain.front();
    Cycle lost = 0;
    for (const KernelId kernel : run.image.cores[victim.waiter.agent.core()].kernels)
        lost += run.outcome.kernels[kernel.index].cycles[victim.kind];
    std::string story = fmt::format(
        "{} loses {:.0f} % of its time on {}", name_of(run.image, victim.waiter),
        percent(lost,
                run.outcome.agents.at(victim.waiter.agent).finished_at.value_or(run.result.cycles)),
        victim.kind == CoreState::cascade  ? "the cascade"
        : victim.kind == CoreState::stream ? "a stream"
                                           : "locks");
    std::vector<std::string> between;
    for (const Bottleneck::Cause& cause : std::span(bottleneck.chain).subspan(1)) {
        if (cause.is_principal) between.push_back(name_of(run.image, cause.waiter));
        if (cause.waiter.agent.junction() && cause.wait.resource.kind == Resource::Kind::room)
            between.push_back(phrase_for(run, cause.waiter));
    }
    between.erase(std::unique(between.begin(), between.end()), between.end());
    if (between.size() > kMostSteps)
        between = {fmt::format("{}, by way of {} more,", between.front(), between.size() - 1)};
    story +=
        between.empty() ? ", waiting for " : fmt::format(" because {} waits for ", between.front());
    for (std::size_t step = 1; step < between.size(); ++step)
        story += between[step] + ", which waits for ";
    return fmt::format("{}{}{}, which {}.", story, bottleneck.stream ? "net " : "", bottleneck.name,
                       pace_of(run));
}

std::string easing_phrase(LimitKind kind, std::size_t equals) {
    const std::string others =
        fmt::format("{} as busy", counted(equals, kind == LimitKind::core ? "core" : "stream"));
    switch (kind) {
    case LimitKind::core:
        return equals == 0 ? "If its kernels took no time"
                           : "If its kernels took no time, nor those of " + others;
    case LimitKind::stream:
        return equals == 0 ? "If it were twice as fast"
                           : "If it and " + others + " were twice as fast";
    case LimitKind::ddr: return "If DDR and the way there were four times as fast";
    default: return "If it took no time";
    }
}

CauseText word_hold(const Run& run, const Bottleneck::ArbiterHold& held) {
    std::vector<std::string> others;
    for (const auto& route : run.image.junctions[held.junction].arbiter->routes) {
        if (route.first != held.hold.flow) others.push_back(packet_phrase(run.image, route.first));
    }
    Cycle cycles = 0;
    for (const PacketHold& own : run.outcome.agents.at(AgentId::of(held.junction)).holds)
        cycles += own.flow == held.hold.flow ? own.cycles : 0;
    return {join(others, " or ", 3), phrase_for(run, {AgentId::of(held.junction)}),
            packet_phrase(run.image, held.hold.flow), "packet", cycles};
}

}  // namespace

std::string bottleneck_reason(const Run& run) {
    const Run& paced = run.paced();
    const Bottleneck& bottleneck = paced.result.bottleneck;
    const AgentId agent = bottleneck.culprit.agent;
    if (!agent) return {};
    const std::string origin =
        bottleneck.stream ? run.image.labels[run.image.flows[bottleneck.stream].label].origin : "";

    return fmt::format("{} is busy for {:.0f} % of the {}{}",
                       bottleneck.stream    ? "the net"
                       : agent.core()       ? "its core"
                       : agent.controller() ? "the controller"
                       : agent.host()       ? "its sequence"
                                            : "the port",
                       100 * paced.result.share_of(bottleneck.busy_cycles),
                       run.result.is_steady() && !run.result.has_fixed_work ? "time" : "run",
                       origin.empty() ? "" : "; it runs from " + origin);
}

std::string room_to_gain(const Run& run) {
    const Run& paced = run.paced();
    const Bottleneck& bottleneck = paced.result.bottleneck;
    const KernelId kernel = bottleneck.stream ? KernelId{} : bottleneck.culprit.kernel;
    if (!bottleneck.relief || (kernel && run.image.kernels[kernel].is_assumed)) return {};
    const Bottleneck::Relief& relief = *bottleneck.relief;
    const LimitKind kind = kind_of(bottleneck, WaitGraph(paced.image, paced.outcome));
    const std::string eased = easing_phrase(kind, relief.equals);
    if (relief.gain_percent < Gain::kLeastPercent)
        return fmt::format("{}, {} would be no shorter{}.", eased, length_phrase(run.result),
                           relief.next.empty() ? "" : ": " + relief.next + " is a limit too");
    return fmt::format("{}, {} would be {}{} shorter{}.", eased, length_phrase(run.result),
                       run.result.assumed_kernel() != nullptr ? "at most " : "",
                       percent_text(relief.gain_percent),
                       relief.next == bottleneck.name
                           ? (kind == LimitKind::ddr ? "; the next limit is the rate of its stream"
                                                     : "; the next limit is its wait for DDR")
                       : !relief.next.empty()    ? "; the next limit is " + relief.next
                       : kind == LimitKind::core ? "; the rest is its calls, locks and streams"
                                                 : ", and it would still be the limit");
}

std::string root_cause(const Run& own) {
    const Run& run = own.paced();
    const Bottleneck& bottleneck = run.result.bottleneck;
    std::string story = bottleneck.holds_up_a_core(run.result.cycles) ? story_of(run) : "";
    if (!bottleneck.has_blocking_packets(run.result.cycles)) return story;
    const CauseText worst = word_hold(own, bottleneck.packet_holds.front());
    return fmt::format("{}{}For {}, {} holds {} and blocks {}.", story, story.empty() ? "" : " ",
                       own.steady
                           ? percent_text(percent(bottleneck.packet_holds.front().hold.cycles,
                                                  run.result.cycles)) +
                                 " of the time"
                           : counted(worst.cycles, "cycle"),
                       worst.waits_for, worst.on, worst.waiter);
}

std::vector<CauseText> word_causes(const Run& run) {
    const Bottleneck& bottleneck = run.result.bottleneck;
    const WaitGraph waits(run.image, run.outcome);
    std::vector<CauseText> causes;
    for (const Bottleneck::Cause& cause : bottleneck.chain)
        causes.push_back({phrase_for(run, cause.waiter), port_name(run.image, cause.waiter),
                          phrase_for(run, cause.wait.peer), state_name(cause.kind),
                          waits.cycles_waited(cause.waiter.agent, cause.wait.peer.agent)});
    for (const Bottleneck::ArbiterHold& held : bottleneck.packet_holds)
        causes.push_back(word_hold(run, held));
    return causes;
}

}  // namespace aiestall
