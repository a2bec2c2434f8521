#include <algorithm>

#include "sim/input/graph/lowering/lowering.h"

namespace aiestall {

// Each port has a lock for each half, which counts the ports of the other side that are through
// with it. One pair of locks for all would let a fast reader take a slow one's turn.
void lower_shared_locks(Lowering& lowering, std::size_t node) {
    const SharedNode& shared = lowering.design.shared_buffers[node];
    const auto readers =
        static_cast<int>(std::ranges::count(shared.ports, true, &SharedPort::reads));
    for (std::size_t port = 0; port < shared.ports.size(); ++port) {
        const Terminal terminal{Terminal::Kind::shared, node, static_cast<PortIndex>(port)};
        const Lock lock{shared.tile, shared.ports[port].reads ? 0 : readers,
                        lowering.memories.at(terminal).set};
        for (unsigned half = 0; half < shared.depth; ++half)
            lowering.turns[terminal].push_back(lowering.image.locks.add(lock));
    }
}

Channel shared_buffer_channel(const Lowering& lowering, Terminal terminal) {
    const SharedNode& shared = lowering.design.shared_buffers[terminal.node];
    const SharedPort& port = shared.ports[terminal.port];
    Task task;
    for (unsigned half = 0; half < shared.depth; ++half) {
        std::vector<Descriptor> chain = port.transfers;
        for (Descriptor& transfer : chain)
            transfer.region = lowering.memories.at(terminal).regions[half];
        Descriptor& descriptor = chain.back();
        for (std::size_t other = 0; other < shared.ports.size(); ++other) {
            if (shared.ports[other].reads == port.reads) continue;
            descriptor.releases.push_back({lowering.turns.at({terminal.kind, terminal.node,
                                                              static_cast<PortIndex>(other)})[half],
                                           1});
        }
        chain.front().acquire = {lowering.turns.at(terminal)[half],
                                 static_cast<int>(descriptor.releases.size())};
        std::ranges::move(chain, std::back_inserter(task.chain));
    }
    return {.port = lowering.labels.at(terminal),
            .tile = shared.tile,
            .direction = port.reads ? Channel::Direction::mm2s : Channel::Direction::s2mm,
            .tasks = {task}};
}

}  // namespace aiestall
