#include "sim/analysis/waits/hang.h"

#include <fmt/format.h>

#include <algorithm>
#include <iomanip>
#include <set>
#include <span>
#include <sstream>

#include "sim/analysis/names.h"
#include "sim/analysis/waits/wait_chain.h"

namespace aiestall {
namespace {

class HangSearch {
public:
    explicit HangSearch(const Waits& waits) : waits_(waits), image_(waits.image), chain_(waits) {}

    Hang run() {
        for (const HostId id : image_.hosts.ids()) follow(AgentId::of(id));
        for (const CoreId id : image_.cores.ids()) {
            if (image_.cores[id].must_finish) follow(AgentId::of(id));
        }
        for (const auto& entry : waits_.outcome.agents) {
            const AgentId agent = entry.first;
            if (hang_.deadlock.waits.empty() && !agent.junction()) follow(agent);
        }
        for (const CoreId id : image_.cores.ids()) {
            if (chain_.is_stuck(AgentId::of(id)) && !listed_.contains(AgentId::of(id)))
                hang_.deadlock.bystanders.push_back(chain_.name(AgentId::of(id)));
        }
        if (hang_.deadlock.waits.empty())
            hang_.advice = {.problem = "No DMA channel has a descriptor to run.",
                            .cure = "Start one with aie.dma_start, or from a host sequence."};
        return std::move(hang_);
    }

private:
    /// Lists the way from `agent` to its cause, unless that cause is known.
    void follow(AgentId agent) {
        std::vector<StuckWait> path;
        for (; chain_.is_stuck(agent) && followed_.insert(agent).second; agent = path.back().target)
            path.push_back(chain_.wait_of(agent));
        const auto ring = std::ranges::find(path, agent, &StuckWait::waiter);
        if (path.empty() || (ring == path.end() && chain_.is_stuck(agent))) return;
        if (hang_.deadlock.waits.empty())
            hang_.advice =
                ring == path.end() ? advise_on_end(path) : advise_on_ring({ring, path.end()});
        for (auto wait = path.begin(); wait != path.end(); ++wait) {
            const bool is_the_end = ring == path.end() && wait + 1 == path.end();
            list(*wait, wait >= ring ? Blockage::Kind::ring
                        : is_the_end ? Blockage::Kind::ended
                                     : Blockage::Kind::behind);
        }
    }

    void list(const StuckWait& wait, Blockage::Kind kind) {
        listed_.insert(wait.waiter);
        Blockage blockage{kind, chain_.name(wait.waiter), "",
                          wait.target ? chain_.name(wait.target) : "", chain_.describe(wait)};
        blockage.on = blockage.waits_for;
        if (wait.resource.kind == Resource::Kind::lock)
            blockage.on = image_.name(image_.locks[LockId{wait.resource.index}].label);
        if (const LinkId link = wait.resource.link()) {
            blockage.on = blockage.net = image_.name(image_.flows[image_.links[link].flow].label);
            blockage.words = waits_.outcome.link_words[link.index];
            blockage.depth = image_.links[link].depth;
        }
        blockage.ring = followed_.size();
        blockage.where = chain_.place_of(wait.waiter);
        hang_.deadlock.waits.push_back(std::move(blockage));
    }

    /// The label of a lock that an object FIFO has made; its `owner` is the FIFO.
    [[nodiscard]] const Label* fifo_behind(const StuckWait& wait) const {
        if (wait.resource.kind != Resource::Kind::lock) return nullptr;
        const Label& label = image_.labels[image_.locks[LockId{wait.resource.index}].label];
        return label.owner == label.name ? nullptr : &label;
    }

    /// An entry for each lock that nothing in the design releases for the one who first needs it.
    [[nodiscard]] std::vector<std::string> awaited_releases() const {
        std::vector<std::string> entries;
        for (const auto& [agent, counters] : waits_.outcome.agents) {
            if (!chain_.is_stuck(agent) || counters.descriptors > 0) continue;
            const StuckWait wait = chain_.wait_of(agent);
            if (wait.target || wait.resource.kind != Resource::Kind::lock) continue;
            const std::string& name = image_.name(image_.locks[LockId{wait.resource.index}].label);
            std::ostringstream quoted;
            quoted << std::quoted(name);
            entries.push_back(
                fmt::format("{{lock: {}, value: {}}}", quoted.str(), counters.lock_value));
        }
        return entries;
    }

    [[nodiscard]] Advice advise_on_unreleased(const StuckWait& wait) const {
        const LockId lock{wait.resource.index};
        const int line = chain_.place_of(wait.waiter).line;
        if (wait.waiter.host())
            return {
                .problem = fmt::format("The wait in line {} has no transfer to wait for.", line),
                .cure = "Start one on that channel first, or remove the wait."};
        const Tile tile = image_.locks[lock].tile;
        if (const Label* fifo = fifo_behind(wait); fifo != nullptr && !tile.is_shim()) {
            const bool wants_objects = fifo->name.find("_prod_lock_") == std::string::npos &&
                                       waits_.of(wait.waiter).lock_value > 0;
            const std::string never =
                fmt::format("FIFO {} (line {}) is never {}", fifo->owner, fifo->where.line,
                            wants_objects ? "filled" : "emptied");
            const char* party = wants_objects ? "producer" : "consumer";
            if (wait.waiter.channel() && std::ranges::count(image_.cores, tile, &Core::tile) == 0)
                return {.problem = fmt::format("{}: its {}, {}, has no core.", never, party,
                                               tile_phrase(tile)),
                        .cure = "Link that end to another FIFO, or give the tile an aie.core."};
            return {.problem = fmt::format("{}: its {} releases no object.", never, party),
                    .cure = fmt::format(
                        "That core needs aie.objectfifo.release @{}({}, 1) after each acquire.",
                        fifo->owner, wants_objects ? "Produce" : "Consume")};
        }
        const std::uint64_t done = waits_.of(wait.waiter).descriptors;
        Advice advice{
            .problem = fmt::format("Nothing {} {}, so {} stops in line {}{}.",
                                   done > 0 ? "replenishes" : "releases", chain_.lock_phrase(lock),
                                   chain_.name(wait.waiter), line,
                                   done > 0 ? " after " + counted(done, "descriptor") : ""),
            .cure = "Release it where the other side is through with the buffer."};
        if (!image_.runs_until_still || done > 0) return advice;
        advice.cure += " If a host program does that, list it under 'release' in an overlay:";
        advice.settings = {fmt::format("release=[{}]", fmt::join(awaited_releases(), ", "))};
        return advice;
    }

    [[nodiscard]] Advice advise_on_end(const std::vector<StuckWait>& path) const {
        const StuckWait& wait = path.back();
        const bool is_lock = wait.resource.kind == Resource::Kind::lock;
        if (is_lock && !wait.target) return advise_on_unreleased(wait);
        const std::string waiter = chain_.name(wait.waiter);
        if (!wait.target)
            return {
                .problem = fmt::format("{} is connected to nothing at one of its ports.", waiter),
                .cure = "Add the flow, or the switch connection, that is missing."};
        Advice advice{.problem =
                          fmt::format("'{}' still needs '{}', which {}.", waiter,
                                      chain_.name(wait.target), chain_.fate_of(wait.target))};
        const bool is_unused = !wait.target.core() && waits_.of(wait.target).words == 0;
        if (wait.target.io() && !image_.runs_until_still) {
            advice.cure =
                is_unused ? "Give it a transfer in the host sequence."
                          : "Make the host's transfers as long as what the array takes and gives.";
        } else if (wait.target.host()) {
            advice.cure =
                "Release the lock as often as it is acquired, and with the value that is awaited.";
        } else if (!wait.target.core()) {
            advice.cure = is_unused ? "Give that channel descriptors."
                                    : "Close its chain with aie.next_bd, or repeat it more often.";
        } else {
            advice.cure =
                "Make both sides move the same amount: check the loop bounds, and that "
                "each acquire has its release.";
        }
        if (is_unused && wait.resource.kind == Resource::Kind::words)
            advice.problem = fmt::format(
                "The stream {} is never filled: {}",
                with_line(image_, image_.flows[image_.links[wait.resource.link()].flow].label),
                advice.problem);
        return advice;
    }

    [[nodiscard]] Advice advise_on_ring(std::span<const StuckWait> ring) const {
        for (const StuckWait& wait : ring) {
            if (wait.resource.kind == Resource::Kind::orders)
                return {.problem = fmt::format(
                            "The host waits in line {} before it starts the transfer on '{}' that "
                            "this wait depends on.",
                            chain_.place_of(wait.target).line, chain_.name(wait.waiter)),
                        .cure = "Start that transfer before the wait."};
            if (!wait.waiter.junction()) continue;
            if (const FlowId packet = waits_.of(wait.waiter).open_packet)
                return {
                    .problem = fmt::format(
                        "A packet blocks those behind it: {} holds {}, and cannot go on.",
                        packet_phrase(image_, packet), chain_.name(wait.waiter)),
                    .cure =
                        "Send the packets in the order in which they are taken, or give one of the "
                        "flows a channel of its own."};
            const Peer& receiver =
                waits_.peers.destination(wait.resource.link(), [&](JunctionId junction) {
                    return waits_.of(AgentId::of(junction)).blocked_on.link();
                });
            return {
                .problem = fmt::format(
                    "Broadcast {} stops for all its receivers, because {} has no free buffer.",
                    with_line(image_,
                              image_.flows[image_.junctions[wait.waiter.junction()].flow].label),
                    chain_.name(receiver.agent)),
                .cure =
                    "Give that receiver a buffer for each object that it puts off. An object FIFO "
                    "takes "
                    "a list of depths for that, the producer's first, as in [2, 2, 6]."};
        }
        std::vector<std::string> locks;
        for (const StuckWait& wait : ring) {
            if (wait.resource.kind == Resource::Kind::lock)
                locks.push_back(chain_.lock_phrase(LockId{wait.resource.index}));
        }
        if (locks.empty())
            return {.problem = "The streams and cascades in the ring wait for one another.",
                    .cure = "One side must give before it takes: reorder the gets and puts."};
        return {.problem = fmt::format("Whoever could release {} is itself waiting.",
                                       join(locks, " or ", 4)),
                .cure =
                    "Check the initial values, that each acquire has its release with the same "
                    "count, and "
                    "that a FIFO is as deep as the objects that are held at once."};
    }

    const Waits& waits_;
    const Image& image_;
    WaitChain chain_;
    Hang hang_;
    std::set<AgentId> followed_;
    std::set<AgentId> listed_;
};

bool has_an_end(const std::vector<Task>& tasks) {
    return !tasks.empty() && tasks.back().passes != kEndless;
}

}  // namespace

Hang explain_hang(const Waits& waits) { return HangSearch(waits).run(); }

std::vector<Diagnostic> find_unfinished_work(const Waits& waits) {
    const Image& image = waits.image;
    std::vector<Diagnostic> findings;
    if (!image.runs_until_still || waits.outcome.status != Status::finished) return findings;
    const WaitChain chain(waits);
    for (const auto& [agent, counters] : waits.outcome.agents) {
        if (agent.junction() || !chain.is_stuck(agent)) continue;
        bool is_worth_a_word = counters.words == 0;
        if (agent.core()) {
            is_worth_a_word = std::ranges::all_of(
                image.cores[agent.core()].kernels,
                [&](KernelId kernel) { return waits.outcome.kernels[kernel.index].calls == 0; });
        } else if (agent.channel()) {
            is_worth_a_word = is_worth_a_word || has_an_end(image.channels[agent.channel()].tasks);
        } else if (agent.io()) {
            is_worth_a_word = is_worth_a_word || has_an_end(image.io_ports[agent.io()].tasks);
        }
        if (!is_worth_a_word) continue;
        const StuckWait wait = chain.wait_of(agent);
        const bool needs_a_host =
            wait.resource.kind == Resource::Kind::lock && !chain.is_stuck(wait.target);
        findings.push_back(
            {chain.place_of(agent), "when the run ends, " + chain.describe(wait),
             needs_a_host
                 ? "if a host program releases that lock, list it under 'release' in an overlay"
                 : "with no host sequence, the run ends when nothing moves",
             Severity::warning, "left_waiting"});
    }
    return findings;
}

}  // namespace aiestall
