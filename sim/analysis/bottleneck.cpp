#include "sim/analysis/bottleneck.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/analysis/names.h"

namespace aiestall {
namespace {

class BottleneckSearch {
public:
    BottleneckSearch(const Image& image, const Outcome& outcome, const Peers& peers)
        : image_(image), outcome_(outcome), peers_(peers) {}

    [[nodiscard]] AgentId find() const {
        // A DMA's gaps between descriptors make it a little busier than a port of the same rate.
        constexpr double kDmaAllowance = 0.95;
        // Among equals the cause is the one furthest along the waits.
        constexpr double kTie = 0.995;
        std::vector<AgentId> path;
        AgentId best;
        double most = 0;
        for (AgentId agent = last_to_finish(); agent && std::ranges::count(path, agent) == 0;
             agent = most_awaited_by(agent)) {
            path.push_back(agent);
            const double load = busy_cycles(agent) * (agent.channel() ? kDmaAllowance : 1);
            if (load >= most * kTie && !agent.host()) best = agent;
            most = std::max(most, load);
        }
        return best;
    }

    /// The cycles in which it worked on what the run needed.
    [[nodiscard]] double busy_cycles(AgentId agent) const {
        const AgentCounters& counters = outcome_.agents.at(agent);
        Cycle cycles = std::min(counters.finished_at.value_or(outcome_.cycles), outcome_.cycles);
        for (const Wait& wait : counters.waits) cycles -= std::min(cycles, wait.cycles);
        std::optional<Words> needed;
        if (agent.channel()) needed = image_.channels[agent.channel()].needed_words;
        if (agent.plio()) needed = image_.plios[agent.plio()].needed_words;
        if (!needed || *needed >= counters.words) return static_cast<double>(cycles);
        return static_cast<double>(cycles) * static_cast<double>(*needed) /
               static_cast<double>(counters.words);
    }

    [[nodiscard]] KernelId heaviest_kernel(CoreId core) const {
        return std::ranges::max(image_.cores[core].kernels, {}, [&](KernelId kernel) {
            const ByState& cycles = outcome_.kernels[kernel.index].cycles;
            return cycles[CoreState::executing] + cycles[CoreState::wrapper] +
                   cycles[CoreState::memory];
        });
    }

private:
    [[nodiscard]] AgentId last_to_finish() const {
        AgentId last;
        std::pair<Cycle, double> latest;
        for (const auto& [agent, counters] : outcome_.agents) {
            const bool is_output = agent.plio() && !image_.plios[agent.plio()].is_input;
            if (!agent.core() && !is_output) continue;
            const std::pair end(counters.finished_at.value_or(kNever), busy_cycles(agent));
            if (last && end <= latest) continue;
            last = agent;
            latest = end;
        }
        return last;
    }

    [[nodiscard]] AgentId most_awaited_by(AgentId agent) const {
        std::map<AgentId, Cycle> by_peer;
        for (const Wait& wait : outcome_.agents.at(agent).waits)
            by_peer[peers_.of(wait.resource, agent).agent] += wait.cycles;
        if (by_peer.empty()) return {};
        return std::ranges::max_element(by_peer, {}, &std::pair<const AgentId, Cycle>::second)
            ->first;
    }

    const Image& image_;
    const Outcome& outcome_;
    const Peers& peers_;
};

std::optional<Advice> advice_for(const Image& image, const Plio& plio) {
    const std::string& name = image.name(plio.label);
    const double words_a_cycle =
        plio.beat_words * plio.clock.megahertz() / image.device.clock.megahertz();
    const bool pauses = plio.supply && std::ranges::any_of(*plio.supply, [](const BeatRun& run) {
                            return run.pause > 0;
                        });
    if (pauses || words_a_cycle >= image.device.stream_words()) return {};
    Advice advice{
        .problem = fmt::format("{} moves a word every {:.3g} cycles, and the array waits for it.",
                               name, 1 / words_a_cycle),
        .in_vitis = "a wider port, as in plio_128_bits, or a PL clock of up to half the array's"};
    // A file's lines hold as many words as the port is wide.
    if (plio.beat_words < 4 && !plio.supply) {
        advice.settings = {fmt::format("io.{}.bits=128", name)};
    } else if (2 * plio.clock.hertz < image.device.clock.hertz) {
        advice.settings = {fmt::format("io.{}.mhz={}", name, image.device.clock.megahertz() / 2)};
    } else {
        advice.cure = "Widen the port, and its file with it.";
    }
    return advice;
}

}  // namespace

void explain_bottleneck(const Image& image, const Outcome& outcome, const Peers& peers,
                        Result& result) {
    const BottleneckSearch search(image, outcome, peers);
    const AgentId agent = search.find();
    if (!agent) return;
    const double percent =
        100 * search.busy_cycles(agent) / static_cast<double>(std::max<Cycle>(outcome.cycles, 1));
    const Peer peer{agent, agent.core() ? search.heaviest_kernel(agent.core()) : KernelId{}};
    const char* what = agent.core() ? "its core" : agent.plio() ? "the port" : "its stream";
    result.bottleneck = {name_of(image, peer),
                         fmt::format("{} is busy for {:.0f} % of the run", what, percent)};
    if (!agent.plio() || outcome.status == Status::deadlock) return;
    if (std::optional<Advice> advice = advice_for(image, image.plios[agent.plio()]))
        result.advice.push_back(*advice);
}

}  // namespace aiestall
