#include "sim/analysis/waits/flow_advice.h"

#include <set>

#include "sim/mapping/buffer_depth.h"
#include "sim/mapping/memory_plan.h"

namespace aiestall {
namespace {

using Slack = diagnosis::Slack;

constexpr std::size_t kMostEditsWorthListing = 8;

double cycles_a_word(const Image& image, const IoPort& io) {
    return image.device.clock.megahertz() / io.clock.megahertz() / io.beat_words;
}

/// The least that brings a port to the stream's rate, or nearest to it; nothing if it is there.
Edits faster(const Image& image, const IoPort& io) {
    constexpr unsigned kWidestWords = 4;
    const double stream_rate = image.device.clock.megahertz() * image.device.stream_words();
    if (io.uses_ddr() || io.is_outside || io.beat_words * io.clock.megahertz() >= stream_rate)
        return {};
    // A file's lines hold as many words as the port is wide, so its width stays.
    const unsigned words = io.supply ? io.beat_words : kWidestWords;
    const double megahertz = std::min(stream_rate / words, image.device.clock.megahertz() / 2);
    edit::Port port{image.name(io.label)};
    if (words > io.beat_words) port.bits = 32 * words;
    if (megahertz > io.clock.megahertz()) port.megahertz = megahertz;
    return port.bits || port.megahertz ? Edits{port} : Edits{};
}

std::optional<Advice> advise_on_ports(const Bottleneck& bottleneck, const WaitGraph& waits) {
    const Image& image = waits.image;
    const IoPort& worst = image.io_ports[bottleneck.culprit.agent.io()];
    if (worst.is_outside) return Advice{diagnosis::OutsideLogic{}};
    if (worst.supply &&
        std::ranges::any_of(*worst.supply, [](const BeatRun& run) { return run.pause > 0; }))
        return Advice{diagnosis::PausedInput{}};
    if (worst.back_pressure.every > 0) return Advice{diagnosis::StalledOutput{}};
    if (faster(image, worst).empty())
        return bottleneck.chain.empty() ? std::nullopt
                                        : std::optional(Advice{diagnosis::FastestPort{}});
    diagnosis::SlowPorts slow{cycles_a_word(image, worst)};
    Edits edits;
    for (const IoPortId id : image.io_ports.ids()) {
        const Edits own = faster(image, image.io_ports[id]);
        if (own.empty() || waits.busy_cycles(AgentId::of(id)) < 0.45 * bottleneck.busy_cycles)
            continue;
        slow.all.push_back(id);
        if (edits.size() < kMostEditsWorthListing) edits.push_back(own.front());
    }
    return Advice{slow, edits};
}

/// The kinds of link, stream or cascade, that join two cores.
std::set<CoreState> links_between(const WaitGraph& waits, AgentId one, AgentId other) {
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
std::optional<Advice> advise_on_single_frame(const WaitGraph& waits) {
    const Image& image = waits.image;
    std::map<BufferSetId, bool> all_wait;
    for (const ChannelId id : image.channels.ids()) {
        const Channel& channel = image.channels[id];
        if (channel.tile.is_compute() || channel.tasks.empty() ||
            channel.tasks.front().chain.size() > 1 || image.labels[channel.port].is_explicit)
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
        if (verdict && 2 * image.buffers[image.sets[set].buffers.front()].bytes <=
                           image.device.memory_tile.memory.bytes)
            return Advice{diagnosis::SingleBuffer{image.name(set)},
                          {edit::SharedBufferDepth{image.name(set), 2}}};
    }
    return {};
}

/// Doubles the depths of queues of objects, for as long as their tiles have the room.
class Doubling {
public:
    explicit Doubling(const Image& image) : image_(image), plan_(MemoryPlan::as_placed(image)) {}

    /// Returns whether `queue` is now among those that are doubled.
    bool add(const Connection& connection, const Connection::Queue& queue) {
        if (connection.unit != Connection::Unit::objects || !queue.is_adjustable() ||
            2 * queue.depth > queue.most || queue.buffers.empty() || doubled_.contains(&queue))
            return doubled_.contains(&queue);
        const Buffer& buffer = image_.buffers[queue.buffers.front()];
        const Wide bytes = taken_[buffer.tile] + Wide{queue.depth} * buffer.bytes;
        if (plan_.free_bytes(buffer.tile) < bytes) return false;
        taken_[buffer.tile] = bytes;
        return doubled_.insert(&queue).second;
    }

    [[nodiscard]] Edits edits() const {
        Edits edits;
        for (const Connection& connection : image_.connections) {
            edit::Depths depths{image_.name(connection.label)};
            bool changes = false;
            for (const Connection::Queue& queue : connection.queues) {
                const bool is_doubled = doubled_.contains(&queue);
                depths.by_queue.emplace_back(queue.name, (is_doubled ? 2 : 1) * queue.depth);
                changes = changes || is_doubled;
            }
            if (changes) edits.emplace_back(made_unequal(connection, std::move(depths)));
        }
        return edits;
    }

private:
    const Image& image_;
    MemoryPlan plan_;
    std::map<Tile, Wide> taken_;
    std::set<const Connection::Queue*> doubled_;
};

/// The same for a queue of one object, for which the bottleneck waits a fifth of the run.
std::optional<Advice> advise_on_single_object(const Bottleneck& bottleneck,
                                              const WaitGraph& waits) {
    const Image& image = waits.image;
    if (bottleneck.culprit.agent.controller()) return {};
    const PeerWait wait = waits.longest_wait(bottleneck.culprit.agent);
    const QueueId id = wait.resource.kind == Resource::Kind::lock
                           ? queue_of(image, LockId{wait.resource.index})
                           : QueueId{};
    if (!id || 5 * wait.cycles < waits.outcome.cycles) return {};
    Doubling doubling(image);
    const Connection::Queue& worst = image.queue(id);
    if (worst.depth != 1 || !doubling.add(image.connections[id.connection], worst)) return {};
    for (const Connection& connection : image.connections) {
        for (const Connection::Queue& queue : connection.queues) {
            if (queue.depth == 1) doubling.add(connection, queue);
        }
    }
    return Advice{diagnosis::SingleBuffer{worst.name}, doubling.edits()};
}

std::map<LockId, Cycle> waits_by_lock(const Outcome& outcome) {
    std::map<LockId, Cycle> waited;
    for (const auto& entry : outcome.agents) {
        for (const Wait& wait : entry.second.waits) {
            if (wait.resource.kind == Resource::Kind::lock)
                waited[{wait.resource.index}] += wait.cycles;
        }
    }
    return waited;
}

/// If a faster bottleneck would gain nothing, the users of single buffers may be taking turns.
std::optional<Advice> advise_on_single_buffers(const Bottleneck& bottleneck,
                                               const WaitGraph& waits) {
    const Image& image = waits.image;
    if (!bottleneck.relief || bottleneck.relief->gain_percent >= Gain::kLeastPercent) return {};
    std::map<BufferSetId, Cycle> waited;
    for (const auto& [lock, cycles] : waits_by_lock(waits.outcome))
        waited[image.locks[lock].guards] += cycles;
    std::optional<Advice> advice;
    for (const auto& [set, cycles] : waited) {
        if (!set || image.sets[set].buffers.size() > 1 || !has_own_depth(image, set) ||
            5 * cycles < waits.outcome.cycles)
            continue;
        if (!advice) advice = {diagnosis::SingleBuffer{image.name(set)}};
        std::ranges::move(with_depth(image, set, 2), std::back_inserter(advice->edits));
    }
    return advice && advice->edits.size() <= kMostEditsWorthListing ? advice : std::nullopt;
}

/// If the bottleneck's core rests, the queues whose producers wait a fifth of the run for room.
std::optional<Advice> advise_on_full_queues(const Bottleneck& bottleneck, const WaitGraph& waits) {
    const Image& image = waits.image;
    if (!bottleneck.culprit.agent.core() || !rests(bottleneck, waits)) return {};
    std::map<LockId, Cycle> waited = waits_by_lock(waits.outcome);
    Doubling doubling(image);
    for (const Connection& connection : image.connections) {
        for (const Connection::Queue& queue : connection.queues) {
            Cycle full = 0;
            for (const LockId lock : queue.empty_locks) full += waited[lock];
            if (5 * full >= waits.outcome.cycles) doubling.add(connection, queue);
        }
    }
    Edits edits = doubling.edits();
    if (edits.empty() || edits.size() > kMostEditsWorthListing) return {};
    return Advice{diagnosis::FullQueues{}, std::move(edits)};
}

/// The name of some queue that holds one object and could hold two; empty if there is none.
std::string single_object(const Image& image) {
    for (const Connection& connection : image.connections) {
        for (const Connection::Queue& queue : connection.queues) {
            if (connection.unit == Connection::Unit::objects && queue.is_adjustable() &&
                queue.depth == 1)
                return queue.name;
        }
    }
    return {};
}

/// A core with several kernels that `agent` is, or waits for through DMA channels.
Peer shared_core_behind(AgentId agent, const WaitGraph& waits) {
    Peer peer{agent};
    for (std::set<AgentId> seen; peer.agent.channel() && seen.insert(peer.agent).second;)
        peer = waits.longest_wait(peer.agent).peer;
    return peer.agent.core() && waits.image.cores[peer.agent.core()].kernels.size() > 1 ? peer
                                                                                        : Peer{};
}

bool reaches_a_core(const Flow& flow) {
    return flow.source.port || std::ranges::any_of(flow.sinks, [](const Endpoint& sink) {
               return static_cast<bool>(sink.port);
           });
}

/// Nothing works all the time, so the agents must be waiting for one another.
std::optional<Advice> advise_on_slack(AgentId agent, const WaitGraph& waits) {
    const Image& image = waits.image;
    const PeerWait wait = waits.longest_wait(agent);
    if (!wait.peer.agent) return {};
    const auto advice = [&](Slack::Kind kind, Edits edits = {}) {
        return Advice{Slack{kind, wait.peer}, std::move(edits)};
    };
    const CoreState state = waits.state_of(wait.resource);
    if (links_between(waits, agent, wait.peer.agent).size() > 1)
        return advice(Slack::Kind::stream_and_cascade);
    if (state == CoreState::cascade) return advice(Slack::Kind::cascade);
    if (wait.resource.kind == Resource::Kind::words) {
        const PeerWait answer = waits.longest_wait(wait.peer.agent);
        if (answer.peer.agent == agent && answer.resource.kind == Resource::Kind::words)
            return advice(Slack::Kind::round_trip);
    }
    if (state == CoreState::stream) {
        if (const Peer core = shared_core_behind(agent, waits); core.agent && agent.channel())
            return Advice{Slack{Slack::Kind::shared_core, core}};
        const FlowId flow = image.links[wait.resource.link()].flow;
        const bool parts = std::ranges::count(image.junctions, flow, &Junction::flow) > 0;
        const IoPortId port = agent.io() ? agent.io() : wait.peer.agent.io();
        return advice(!reaches_a_core(image.flows[flow]) ? Slack::Kind::transfers
                      : parts                            ? Slack::Kind::multicast
                                                         : Slack::Kind::stream,
                      port ? faster(image, image.io_ports[port]) : Edits{});
    }
    const BufferSetId set = wait.resource.kind == Resource::Kind::lock
                                ? image.locks[LockId{wait.resource.index}].guards
                                : BufferSetId{};
    if (!set || image.sets[set].buffers.size() > 1) return advice(Slack::Kind::locks);
    return Advice{Slack{Slack::Kind::single_buffer, wait.peer, image.name(set)},
                  with_depth(image, set, 2)};
}

/// If the bottleneck's core spends most of its work between calls.
std::optional<Advice> advise_on_calls(const Bottleneck& bottleneck, const WaitGraph& waits) {
    const CoreId core = bottleneck.culprit.agent.core();
    if (!core || bottleneck.stream) return {};
    double calls = 0;
    double between = 0;
    for (const KernelId id : waits.image.cores[core].kernels) {
        if (waits.image.kernels[id].is_assumed) return {};
        calls += static_cast<double>(waits.outcome.kernels[id.index].calls);
        between += static_cast<double>(waits.outcome.kernels[id.index].cycles[CoreState::wrapper]);
    }
    // A design with no nets has no buffers to enlarge.
    const bool has_buffers = !waits.image.locks.empty() || !waits.image.flows.empty();
    if (calls == 0 || !has_buffers || 2 * between < bottleneck.busy_cycles) return {};
    return Advice{
        diagnosis::CallOverhead{between / calls, (bottleneck.busy_cycles - between) / calls}};
}

Advice advise_on_kernel(const Bottleneck& bottleneck, const WaitGraph& waits) {
    const Bottleneck::Cause& next = bottleneck.chain.back();
    Cycle on_streams = 0;
    for (const KernelId id : waits.image.cores[bottleneck.culprit.agent.core()].kernels)
        on_streams += waits.outcome.kernels[id.index].cycles[CoreState::stream];
    if (next.kind != CoreState::cascade)
        return {diagnosis::SlowKernel{rests(bottleneck, waits) ||
                                      100 * on_streams > waits.outcome.cycles}};
    const auto transfers = static_cast<double>(
        std::max<Words>(waits.outcome.link_delivered[next.wait.resource.index], 1));
    return {diagnosis::UnevenCascade{
        bottleneck.busy_cycles / transfers, waits.busy_cycles(next.waiter.agent) / transfers,
        links_between(waits, next.waiter.agent, bottleneck.culprit.agent).size() > 1}};
}

std::optional<Advice> advise_on_bottleneck(const WaitGraph& waits, const Result& result) {
    const Bottleneck& bottleneck = result.bottleneck;
    const AgentId agent = bottleneck.culprit.agent;
    if (!agent) return {};
    if (agent.host()) return Advice{diagnosis::SlowHost{}};
    if (waits.image.ending.has_fixed_work()) {
        if (bottleneck.busy_cycles == 0) return {};
        Cycle pauses = 0;
        for (const Host& host : waits.image.hosts) pauses += pauses_of(host);
        if (std::optional<Advice> advice = advise_on_single_object(bottleneck, waits))
            return advice;
        if (!bottleneck.sets_the_pace(result.cycles - std::min(result.cycles, pauses)) &&
            !(bottleneck.relief && bottleneck.relief->gain_percent >= 25))
            return Advice{Slack{.buffer = single_object(waits.image)}};
    }
    if (kind_of(bottleneck, waits) == LimitKind::ddr) return {};
    if (agent.io() && waits.image.io_ports[agent.io()].kind == IoKind::shim_dma)
        return Advice{diagnosis::FullNet{}};
    if (agent.io() && waits.image.io_ports[agent.io()].kind == IoKind::ddr_master) return {};
    if (std::optional<Advice> advice = advise_on_single_frame(waits)) return advice;
    if (has_slack(bottleneck, waits)) return advise_on_slack(agent, waits);
    if (agent.io()) return advise_on_ports(bottleneck, waits);
    if (bottleneck.stream) return Advice{diagnosis::FullNet{}};
    if (std::optional<Advice> advice = advise_on_calls(bottleneck, waits)) return advice;
    if (!bottleneck.holds_up_a_core(result.cycles)) return {};
    return advise_on_kernel(bottleneck, waits);
}

}  // namespace

std::vector<Advice> advise_on_flow(const WaitGraph& waits, const Result& result) {
    std::vector<Advice> all;
    if (std::optional<Advice> advice = advise_on_bottleneck(waits, result))
        all.push_back(std::move(*advice));
    if (!all.empty() && !all.front().edits.empty()) return all;
    for (const auto advise : {advise_on_full_queues, advise_on_single_buffers}) {
        if (std::optional<Advice> advice = advise(result.bottleneck, waits))
            all.insert(all.begin(), std::move(*advice));
    }
    return all;
}

}  // namespace aiestall
