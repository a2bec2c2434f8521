#include "sim/input/graph/lowering/lowering.h"

namespace aiestall {
namespace {

LinkId link_of(const Image& image, const Endpoint& end) {
    if (end.port) return image.stream_ports[end.port].link;
    return end.agent.io() ? image.io_ports[end.agent.io()].link
                          : image.channels[end.agent.channel()].link;
}

Connection::Queue queue_of(const Lowering& lowering, const Net& net) {
    const Image& image = lowering.image;
    Connection::Queue queue{lowering.design.name(net.to)};
    if (const auto memory = lowering.memories.find(net.to); memory != lowering.memories.end()) {
        queue.buffers = image.sets[memory->second.set].buffers;
        if (const auto locks = lowering.locks.find(memory->second.set);
            locks != lowering.locks.end()) {
            queue.empty_locks = locks->second.writer.acquire.locks;
            queue.full_locks = locks->second.reader.acquire.locks;
        }
    }
    const auto receiver = lowering.receivers.find(net.to);
    if (receiver == lowering.receivers.end()) return queue;
    queue.link = link_of(image, receiver->second.first);
    if (image.is_cascade(image.links[queue.link].flow)) return queue;
    queue.depth = net.fifo_depth;
    queue.most = image.device.compute_tile.memory.bytes / kWordBytes;
    queue.step = image.device.switch_fifo_words;
    if (const Words most = image.device.dma_fifo_max_words; most > 0)
        queue.most = std::min(queue.most, most / queue.step * queue.step);
    queue.volume = receiver->second.second;
    return queue;
}

}  // namespace

void lower_connections(Lowering& lowering) {
    std::map<std::string, Id<Connection>> by_name;
    Table<Connection>& connections = lowering.image.connections;
    for (const Net& net : lowering.design.nets) {
        Id<Connection>& id = by_name[net.name];
        if (!id) id = connections.add({lowering.add_label(net.name, net.where)});
        connections[id].queues.push_back(queue_of(lowering, net));
    }
}

}  // namespace aiestall
