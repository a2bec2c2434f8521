#include "sim/analysis/waits/deadlock.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "sim/analysis/names.h"
#include "sim/support/wording.h"

namespace aiestall {
namespace {

/// The wait of one principal for the next.
struct Hop {
    Peer waiter;
    Peer target;
    std::vector<Resource> resources;
};

class DeadlockSearch {
public:
    explicit DeadlockSearch(const Waits& waits) : waits_(waits), image_(waits.image) {}

    Deadlock run() {
        for (const auto& entry : waits_.outcome.agents) {
            if (is_needed(entry.first)) follow(entry.first);
        }
        for (const AgentId agent : followed_) {
            if (is_needed(agent) && !listed_.contains(agent))
                deadlock_.bystanders.push_back(name_of(image_, hop_from(agent).waiter));
        }
        return deadlock_;
    }

private:
    [[nodiscard]] bool is_blocked(AgentId agent) const {
        return agent && waits_.of(agent).blocked_on && !waits_.of(agent).finished_at;
    }

    [[nodiscard]] bool is_needed(AgentId agent) const {
        return is_blocked(agent) &&
               (agent.core() || (agent.io() && !image_.io_ports[agent.io()].is_input));
    }

    [[nodiscard]] Hop hop_from(AgentId agent) const {
        Hop hop{waits_.peers.role(waits_.of(agent).blocked_on, agent)};
        do {
            hop.resources.push_back(waits_.of(agent).blocked_on);
            hop.target = waits_.peer_of(hop.resources.back(), agent);
            agent = hop.target.agent;
        } while (is_blocked(agent) && !waits_.is_principal(agent) &&
                 hop.resources.size() <= waits_.outcome.agents.size());
        return hop;
    }

    void follow(AgentId agent) {
        std::vector<Hop> path;
        for (; is_blocked(agent) && followed_.insert(agent).second;
             agent = path.back().target.agent)
            path.push_back(hop_from(agent));
        if (path.empty()) return;
        if (!is_blocked(agent)) {
            const bool is_dry = agent.io() && image_.io_ports[agent.io()].is_input &&
                                !image_.io_ports[agent.io()].uses_ddr();
            return list(path.back(), is_dry ? Blockage::Kind::input_dry : Blockage::Kind::ended);
        }
        const auto closes =
            std::ranges::find_if(path, [&](const Hop& hop) { return hop.waiter.agent == agent; });
        std::for_each(closes, path.end(), [&](const Hop& hop) { list(hop, Blockage::Kind::ring); });
    }

    void list(const Hop& hop, Blockage::Kind kind) {
        listed_.insert(hop.waiter.agent);
        Blockage blockage{kind, name_of(image_, hop.waiter), port_name(image_, hop.waiter),
                          name_of(image_, hop.target)};
        const Resource::Kind first = hop.resources.front().kind;
        blockage.reason =
            fmt::format("{} cannot {} {}, and waits for {}", blockage.waiter,
                        first == Resource::Kind::lock   ? "lock"
                        : first == Resource::Kind::room ? "write"
                                                        : "read",
                        blockage.on, hop.target.agent ? blockage.waits_for : "nobody");
        if (kind == Blockage::Kind::ended && hop.target.agent)
            blockage.reason += ", whose run is over";
        if (kind == Blockage::Kind::input_dry) {
            blockage.reason += fmt::format(", whose file has run dry after {}",
                                           counted(waits_.of(hop.target.agent).words, "word"));
        }
        add_fill(hop, blockage);
        blockage.ring = followed_.size();
        deadlock_.waits.push_back(std::move(blockage));
        if (kind == Blockage::Kind::ring && hop.target.kernel) add_turn(hop.target);
    }

    /// The kernel that is awaited may itself only be waiting for its turn on the core.
    void add_turn(const Peer& awaited) {
        const Peer running = hop_from(awaited.agent).waiter;
        if (running.kernel == awaited.kernel) return;
        const std::string tile = tile_phrase(image_.tile_of(awaited.kernel));
        const std::string& name = image_.name(awaited.kernel);
        deadlock_.waits.push_back(
            {Blockage::Kind::ring, name, tile, name_of(image_, running),
             fmt::format("{} cannot start until {} returns, since they share {}", name,
                         name_of(image_, running), tile)});
    }

    /// Of the full links on the way, or else of the empty ones.
    void add_fill(const Hop& hop, Blockage& blockage) const {
        const bool is_full =
            std::ranges::count(hop.resources, Resource::Kind::room, &Resource::kind) > 0;
        LinkId last;
        for (const Resource resource : hop.resources) {
            if (resource.kind != (is_full ? Resource::Kind::room : Resource::Kind::words)) continue;
            last = resource.link();
            blockage.words += waits_.outcome.link_words[last.index];
            blockage.depth += image_.links[last].depth;
            blockage.is_multicast =
                blockage.is_multicast || (is_full && waits_.peers.writer(last).agent.junction());
        }
        if (!last) return;
        if (is_full) blockage.full_link = last;
        const FlowId flow = image_.links[last].flow;
        const Peer& receiver = waits_.peers.reader(last);
        LabelId net = image_.flows[flow].label;
        for (const Endpoint& sink : image_.flows[flow].sinks) {
            if (sink.agent == receiver.agent && sink.net) net = sink.net;
        }
        blockage.net = image_.name(net);
        if (is_full && !image_.is_cascade(flow)) blockage.full_branch = port_name(image_, receiver);
        const std::string what =
            image_.is_cascade(flow) ? "cascade " + blockage.net
            : blockage.is_multicast
                ? fmt::format("multicast {} is held up by its branch to {}, which", blockage.net,
                              blockage.full_branch)
                : fmt::format("net {} to {}", blockage.net, port_name(image_, receiver));
        blockage.reason +=
            fmt::format("; {} holds {} of {}", what, blockage.words,
                        counted(blockage.depth, image_.is_cascade(flow) ? "transfer" : "word"));
        if (!image_.labels[net].origin.empty())
            blockage.reason += " (from " + image_.labels[net].origin + ')';
    }

    const Waits& waits_;
    const Image& image_;
    Deadlock deadlock_;
    std::set<AgentId> followed_;
    std::set<AgentId> listed_;
};

}  // namespace

Deadlock explain_deadlock(const Waits& waits) { return DeadlockSearch(waits).run(); }

Advice advise_on(const Deadlock& deadlock, bool fifos_may_help) {
    const std::vector<Blockage>& waits = deadlock.waits;
    const auto open_end = std::ranges::find_if(
        waits, [](const Blockage& wait) { return wait.kind != Blockage::Kind::ring; });
    if (open_end != waits.end() && open_end->kind == Blockage::Kind::input_dry) {
        return {.problem = fmt::format("The file of {} has run dry.", open_end->waits_for),
                .cure = "Lengthen it, lower 'iterations', or remove 'file' for an endless supply."};
    }
    if (open_end != waits.end()) {
        return {.problem = fmt::format("{} still needs {}, which has finished.", open_end->waiter,
                                       open_end->waits_for),
                .cure =
                    "Make both move the same amount in an iteration: check the sizes, the loop "
                    "counts and 'repeat'."};
    }
    const auto full = std::ranges::max_element(waits, {}, [](const Blockage& wait) {
        return std::pair(!wait.full_branch.empty(), wait.is_multicast);
    });
    if (full == waits.end() || full->full_branch.empty()) {
        return {.problem = "No stream in the ring is full, so no FIFO depth helps.",
                .cure =
                    "One of its kernels must give before it takes: reorder its gets, puts and "
                    "acquires, or make a buffer async or deeper."};
    }
    if (full->is_multicast) {
        return {.problem = fmt::format(
                    "Multicast {} stops for all its receivers, because {} takes no more.",
                    full->net, full->full_branch),
                .cure = fmt::format(
                    "Give that receiver a source or a channel of its own{}.",
                    fifos_may_help ? ", or its branch a FIFO for all that it must put off" : ""),
                .in_vitis = "a port for each receiver"};
    }
    return {.problem = fmt::format("Net {} cannot hold all that is written before {} is read.",
                                   full->net, full->full_branch),
            .cure = fmt::format("{} the kernels so that it is read while it is written.",
                                fifos_may_help ? "Deepen its FIFO, or change" : "Change")};
}

}  // namespace aiestall
