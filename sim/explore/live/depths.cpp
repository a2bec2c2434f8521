#include "sim/explore/live/depths.h"

#include "sim/mapping/buffer_depth.h"

namespace aiestall {
namespace {

void add_sets(const Image& image, const std::vector<BufferId>& buffers, DepthKnob& knob) {
    for (const BufferId id : buffers) {
        knob.sets.push_back(image.buffers[id].set);
        knob.tiles.push_back(image.buffers[id].tile);
        for (const KernelId user : image.sets[image.buffers[id].set].users)
            knob.tiles.push_back(image.tile_of(user));
    }
}

DepthKnob knob_of(const Image& image, const Connection& connection, std::size_t index) {
    const Connection::Queue& queue = connection.queues[index];
    const std::string& name = image.name(connection.label);
    DepthKnob knob{connection.queues.size() > 1 ? name + " at " + queue.name : name,
                   connection.unit == Connection::Unit::words ? "words of FIFO" : "objects",
                   queue.depth,
                   queue.least,
                   queue.most,
                   queue.step};
    add_sets(image, queue.buffers, knob);
    if (const FlowId flow = queue.link ? image.links[queue.link].flow : FlowId{}) {
        std::vector<Endpoint> ends = image.flows[flow].sinks;
        ends.push_back(image.flows[flow].source);
        for (const Endpoint& end : ends) {
            if (end.agent.core()) knob.tiles.push_back(image.cores[end.agent.core()].tile);
            if (end.agent.channel()) knob.tiles.push_back(image.channels[end.agent.channel()].tile);
        }
    }
    knob.edits = [&connection, name, index](Words depth) {
        edit::Depths change{name};
        for (const Connection::Queue& own : connection.queues)
            change.by_queue.emplace_back(own.name, own.depth);
        change.by_queue[index].second = depth;
        return Edits{change};
    };
    return knob;
}

DepthKnob knob_of(const Image& image, BufferSetId id) {
    constexpr Words kMostInAMemoryTile = 16;
    const BufferSet& set = image.sets[id];
    const bool is_shared = set.kind == BufferSet::Kind::shared;
    DepthKnob knob{image.name(id), "buffers", set.buffers.size(), 1,
                   is_shared ? kMostInAMemoryTile : 2};
    add_sets(image, set.buffers, knob);
    knob.edits = [&image, id](Words depth) {
        return with_depth(image, id, static_cast<unsigned>(depth));
    };
    return knob;
}

}  // namespace

std::vector<DepthKnob> depth_knobs(const Image& image) {
    std::vector<DepthKnob> knobs;
    for (const BufferSetId id : image.sets.ids()) {
        if (has_own_depth(image, id)) knobs.push_back(knob_of(image, id));
    }
    for (const Connection& connection : image.connections) {
        for (std::size_t index = 0; index < connection.queues.size(); ++index) {
            if (connection.queues[index].is_adjustable())
                knobs.push_back(knob_of(image, connection, index));
        }
    }
    return knobs;
}

}  // namespace aiestall
