#include "sim/analysis/waits/flow_advice.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "sim/analysis/names.h"
#include "sim/support/wording.h"

namespace aiestall {
namespace {

double cycles_a_word(const Image& image, const IoPort& io) {
    return image.device.clock.megahertz() / io.clock.megahertz() / io.beat_words;
}

/// The settings that bring a port nearest to the stream's rate; none if it is there already.
std::vector<std::string> faster(const Image& image, const IoPort& io) {
    constexpr unsigned kWidestWords = 4;
    const double half_clock = image.device.clock.megahertz() / 2;
    const double words_wanted =
        image.device.stream_words() * cycles_a_word(image, io) * io.beat_words;
    if (io.uses_ddr() || io.beat_words >= words_wanted) return {};
    const std::string key = "io." + image.name(io.label);
    // A file's lines hold as many words as the port is wide, so its width stays.
    if (!io.supply && words_wanted <= kWidestWords) return {key + ".bits=128"};
    std::vector<std::string> settings;
    const unsigned words = 2 * image.device.stream_words();
    if (!io.supply && io.beat_words < words)
        settings.push_back(fmt::format("{}.bits={}", key, 32 * std::min(words, kWidestWords)));
    if (io.clock.megahertz() < half_clock)
        settings.push_back(fmt::format("{}.mhz={}", key, half_clock));
    return settings;
}

std::optional<Advice> advise_on_ports(const RootCause& cause, const Waits& waits) {
    constexpr std::size_t kMostPorts = 8;
    const Image& image = waits.image;
    const IoPort& worst = image.io_ports[cause.culprit.agent.io()];
    const std::string& name = image.name(worst.label);
    if (worst.supply &&
        std::ranges::any_of(*worst.supply, [](const BeatRun& run) { return run.pause > 0; })) {
        return Advice{.problem = fmt::format(
                          "The file of {} has pauses, and the array waits for them.", name),
                      .cure = "Only a faster source helps."};
    }
    if (faster(image, worst).empty()) {
        if (cause.chain.empty()) return {};
        return Advice{.problem = name + " is as fast as a port can be.",
                      .cure = "For more throughput, split its data over two."};
    }
    Advice advice{.in_vitis = "a PLIO of 128 bits, or one of 64 bits at half the array's clock"};
    // Those that are nearly as slow would only take its place.
    std::vector<std::string> names;
    for (const IoPortId id : image.io_ports.ids()) {
        const std::vector<std::string> settings = faster(image, image.io_ports[id]);
        if (settings.empty() || waits.busy_cycles(AgentId::of(id)) < 0.45 * cause.busy_cycles)
            continue;
        names.push_back(image.name(image.io_ports[id].label));
        if (names.size() <= kMostPorts)
            advice.settings.insert(advice.settings.end(), settings.begin(), settings.end());
    }
    advice.problem = fmt::format("{} moves only {}.", name, word_rate(cycles_a_word(image, worst)));
    if (names.size() > 1)
        advice.cure = fmt::format("Speed up {} together.", join(names, " and ", kMostPorts));
    return advice;
}

/// The kinds of link, stream or cascade, that join two cores.
std::set<CoreState> links_between(const Waits& waits, AgentId one, AgentId other) {
    std::set<CoreState> kinds;
    for (const StreamPort& port : waits.image.stream_ports) {
        if (port.is_output) continue;
        const std::set ends{waits.peers.source(port.link).agent,
                            waits.peers.reader(port.link).agent};
        if (ends == std::set{one, other})
            kinds.insert(port.is_cascade ? CoreState::cascade : CoreState::stream);
    }
    return kinds;
}

/// A shared buffer with one half, whose writers and readers all wait much for one another.
std::optional<Advice> advise_on_single_frame(const Waits& waits) {
    const Image& image = waits.image;
    std::map<BufferSetId, bool> all_wait;
    for (const ChannelId id : image.channels.ids()) {
        const Channel& channel = image.channels[id];
        if (channel.tile.is_compute() || channel.tasks.empty() ||
            channel.tasks.front().chain.size() > 1)
            continue;
        const AgentCounters& counters = waits.of(AgentId::of(id));
        bool& verdict =
            all_wait
                .try_emplace(
                    image.buffers[image.regions[channel.tasks.front().chain.front().region].buffer]
                        .set,
                    true)
                .first->second;
        verdict = verdict && counters.descriptors > 1 &&
                  5 * counters.lock_stall_cycles >= waits.outcome.cycles;
    }
    for (const auto& [set, verdict] : all_wait) {
        const Buffer& buffer = image.buffers[image.sets[set].buffers.front()];
        if (!verdict || 2 * buffer.bytes > image.device.memory_tile.memory.bytes) continue;
        return Advice{
            .problem = fmt::format("{} has one half, so it is never written and read at once.",
                                   image.name(set)),
            .settings = {fmt::format("shared_buffers.{}.depth=2", image.name(set))},
            .in_vitis = fmt::format("num_buffers({}) = 2", image.name(set))};
    }
    return {};
}

/// Nothing works all the time, so the agents must be waiting for one another.
std::optional<Advice> advise_on_slack(const RootCause& cause, const Waits& waits,
                                      const std::string& name) {
    const Image& image = waits.image;
    const AgentId agent = cause.culprit.agent;
    const Waits::PeerWait debt = waits.longest_wait(agent);
    if (!debt.peer.agent) return {};
    Advice advice{.problem = fmt::format("Nothing is busy all the time: even {} waits for {}.",
                                         name, phrase_for(image, debt.peer))};
    const CoreState state = waits.state_of(debt.resource);
    if (links_between(waits, agent, debt.peer.agent).size() > 1) {
        advice.cure =
            "A stream and a cascade join the two. Make both kernels use them in the same order and "
            "at the same pace; 'aiestall fifos' says whether a deeper stream helps.";
    } else if (state == CoreState::cascade) {
        advice.cure = fmt::format(
            "A cascade holds only {} transfers. Move the gets and puts so that they fall at the "
            "same points of both calls.",
            image.device.cascade_depth);
    } else if (debt.resource.kind == Resource::Kind::words &&
               waits.longest_wait(debt.peer.agent).peer.agent == agent &&
               waits.longest_wait(debt.peer.agent).resource.kind == Resource::Kind::words) {
        advice.cure =
            "Each waits for the other's answer, so the round trip sets the pace and no FIFO helps. "
            "Move them closer, or send more at a time.";
    } else if (state == CoreState::stream) {
        const bool junctions =
            std::ranges::count(image.junctions, image.links[debt.resource.link()].flow,
                               &Junction::flow) > 0;
        advice.cure =
            "Spread the gets and puts evenly, or deepen a FIFO: 'aiestall fifos' finds the depths.";
        if (junctions) advice.cure += " On a multicast only the branch that fills needs one.";
        advice.in_vitis = "fifo_depth(net) = N, which from 40 words on is a DMA FIFO";
        const AgentId port = agent.io() ? agent : debt.peer.agent;
        if (port.io()) advice.settings = faster(image, image.io_ports[port.io()]);
        if (!advice.settings.empty()) advice.cure += " A faster port shortens the bursts too.";
    } else {
        const BufferSetId set = debt.resource.kind == Resource::Kind::lock
                                    ? image.locks[LockId{debt.resource.index}].guards
                                    : BufferSetId{};
        advice.cure =
            "Acquire async buffers late and release them early, deepen the buffers, or see what "
            "'aiestall fifos' finds.";
        if (!set || image.sets[set].buffers.size() > 1) return advice;
        advice.cure = image.name(set) +
                      " is a single buffer, so its users take turns. Give its ports depth: 2.";
        advice.in_vitis = "ping-pong buffers, the default without single_buffer()";
    }
    return advice;
}

std::optional<Advice> advise_on_kernel(const RootCause& cause, const Waits& waits,
                                       const std::string& name) {
    const auto& [neighbour, debt] = cause.chain.back();
    if (neighbour.junction()) {
        return Advice{.problem = fmt::format(
                          "{} is the slowest receiver of multicast {}, and holds up the others.",
                          name, name_of(waits.image, {neighbour})),
                      .cure =
                          "Shorten it, or give it a source of its own. A FIFO on its branch only "
                          "rides out bursts."};
    }
    if (waits.state_of(debt.resource) != CoreState::cascade || waits.image.is_handwritten) {
        return Advice{.problem = name + " sets the pace.",
                      .cure = "Shorten it, or share its work among more cores; no FIFO helps."};
    }
    const std::string other = name_of(waits.image, waits.peers.role(debt.resource, neighbour));
    const auto transfers =
        static_cast<double>(std::max<Words>(waits.outcome.link_delivered[debt.resource.index], 1));
    const bool has_stream_too = links_between(waits, neighbour, cause.culprit.agent).size() > 1;
    return Advice{
        .problem = fmt::format(
            "For each transfer on their cascade {} works {:.3g} cycles, and {} {:.3g}.", name,
            cause.busy_cycles / transfers, other, waits.busy_cycles(neighbour) / transfers),
        .cure = fmt::format("Move work from {} to {} until they match{}.", name, other,
                            has_stream_too ? ", on their stream as well" : "")};
}

/// There are no ports or nets to set here, so it is all in words.
std::optional<Advice> advise_on_handwritten(const RootCause& cause, const Waits& waits,
                                            const Bottleneck& bottleneck) {
    if (cause.busy_cycles == 0) return {};
    if (!sets_the_pace(cause, waits))
        return Advice{.problem =
                          "Nothing is busy all the time: the stages take turns, or the run is too "
                          "short to fill the pipeline.",
                      .cure =
                          "Give each stage two buffers, start transfers before waiting for earlier "
                          "ones, or move more data in a run."};
    if (cause.stream || cause.culprit.agent.io())
        return Advice{
            .problem = fmt::format("The stream of '{}' sets the pace.", bottleneck.name),
            .cure = "Split its data over two channels, or let neighbours share a buffer."};
    if (bottleneck.cause.empty()) return {};
    return advise_on_kernel(cause, waits, bottleneck.name);
}

}  // namespace

std::optional<Advice> advise_on_flow(const RootCause& cause, const Waits& waits,
                                     const Result& result) {
    const AgentId agent = cause.culprit.agent;
    if (!agent ||
        (agent.controller() && (!waits.image.is_handwritten || sets_the_pace(cause, waits))))
        return {};
    if (waits.image.is_handwritten) return advise_on_handwritten(cause, waits, result.bottleneck);
    if (agent.io() && result.io[agent.index].ddr &&
        (result.io[agent.index].ddr->is_master ||
         result.io[agent.index].ddr->limit > DdrLimit::port))
        return {};
    const std::string& name = result.bottleneck.name;
    if (std::optional<Advice> advice = advise_on_single_frame(waits)) return advice;
    if (has_slack(cause, waits)) return advise_on_slack(cause, waits, name);
    if (agent.io()) return advise_on_ports(cause, waits);
    if (cause.stream)
        return Advice{.problem = fmt::format("Net {} carries all that a stream can.", name),
                      .cure = "Split its data over two nets, or let neighbours share a buffer."};
    if (result.bottleneck.cause.empty()) return {};
    return advise_on_kernel(cause, waits, name);
}

}  // namespace aiestall
