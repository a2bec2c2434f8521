#include <set>

#include "sim/report/page/parts.h"

namespace aiestall {

// Nodes are numbered: the kernels, then the buffer sets, then the ios.

PageGraph::PageGraph(const Image& image) : image_(image) {
    for (const Core& core : image.cores) add_memory_edges(core);
    for (const FlowId id : image.flows.ids()) {
        const Flow& flow = image.flows[id];
        for (const Endpoint& sink : flow.sinks) {
            const std::vector<int> from = nodes_of(flow.source);
            const std::vector<int> to = nodes_of(sink);
            // The halves are paired off, so that each has an edge and few cross.
            const std::size_t pairs =
                from.empty() || to.empty() ? 0 : std::max(from.size(), to.size());
            for (std::size_t pair = 0; pair < pairs; ++pair)
                edges_.push_back({from[pair % from.size()], to[pair % to.size()],
                                  image.is_cascade(id) ? "cascade" : "stream", id,
                                  sink.net ? sink.net : flow.label});
        }
    }
}

int PageGraph::node_of(BufferSetId set) const {
    return static_cast<int>(image_.kernels.size() + set.index);
}

int PageGraph::node_of(RegionId region) const {
    return region ? node_of(image_.buffers[image_.regions[region].buffer].set) : -1;
}

int PageGraph::node_of(const Peer& peer) const {
    if (peer.kernel) return static_cast<int>(peer.kernel.index);
    if (peer.agent.io())
        return static_cast<int>(image_.kernels.size() + image_.sets.size() + peer.agent.index);
    if (peer.agent.core())
        return static_cast<int>(image_.cores[peer.agent.core()].kernels.front().index);
    if (!peer.agent.channel()) return -1;
    const std::vector<Task>& tasks = image_.channels[peer.agent.channel()].tasks;
    return tasks.empty() ? -1 : node_of(tasks.front().chain.front().region);
}

std::vector<int> PageGraph::nodes_of(const Endpoint& end) const {
    const int first =
        node_of(Peer{end.agent, end.port ? image_.stream_ports[end.port].kernel : KernelId{}});
    if (first < 0) return {};
    std::vector<int> nodes{first};
    if (!end.agent.channel()) return nodes;
    for (const Descriptor& descriptor : image_.channels[end.agent.channel()].tasks.front().chain) {
        const int node = node_of(descriptor.region);
        if (std::ranges::count(nodes, node) == 0) nodes.push_back(node);
    }
    return nodes;
}

void PageGraph::add_memory_edges(const Core& core) {
    std::set<std::pair<int, int>> seen;
    for (const Step& step : core.program.steps) {
        const auto* call = std::get_if<step::Call>(&step.action);
        if (call == nullptr) continue;
        for (const Binding& binding : call->ports) {
            if (!binding.ring) continue;
            const Ring& ring = core.program.rings[binding.ring];
            for (const RegionId region : ring.regions) {
                const BufferSet& set =
                    image_.sets[image_.buffers[image_.regions[region].buffer].set];
                const bool is_private =
                    set.kind == BufferSet::Kind::system || set.kind == BufferSet::Kind::table;
                Edge edge{node_of(region), static_cast<int>(step.kernel.index),
                          is_private ? "private" : "memory"};
                if (ring.writes) std::swap(edge.from, edge.to);
                if (seen.emplace(edge.from, edge.to).second) edges_.push_back(edge);
            }
        }
    }
}

void PageGraph::write_nodes(JsonWriter& json) const {
    for (const KernelId id : image_.kernels.ids()) {
        json.object([&] {
            json.member("kind", "kernel").member("name", image_.name(id));
            json.member("tile", tile_key(image_.tile_of(id)));
        });
    }
    for (const BufferSetId id : image_.sets.ids()) {
        const BufferSet& set = image_.sets[id];
        json.object([&] {
            json.member("kind", set.kind == BufferSet::Kind::system ? "system" : "buffer");
            json.member("name", image_.name(id));
            json.member("tile", tile_key(image_.buffers[set.buffers.front()].tile));
            json.key("buffers").list(set.buffers,
                                     [&](BufferId buffer) { json.value(image_.name(buffer)); });
        });
    }
    for (const IoPort& io : image_.io_ports)
        json.object([&] { json.member("kind", "io").member("name", image_.name(io.label)); });
}

void PageGraph::write(JsonWriter& json) const {
    json.key("graph").object([&] {
        json.key("nodes").list(std::array{0}, [&](int) { write_nodes(json); });
        json.key("edges").objects(edges_, [&](const Edge& edge) {
            json.member("from", edge.from).member("to", edge.to).member("kind", edge.kind);
            if (edge.flow)
                json.member("flow", edge.flow.index).member("net", image_.name(edge.net));
        });
    });
}

}  // namespace aiestall
