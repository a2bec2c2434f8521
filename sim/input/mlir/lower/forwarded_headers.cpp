#include "sim/input/mlir/lower/forwarded_headers.h"

#include <algorithm>

namespace aiestall::mlir {

std::vector<Descriptor*> descriptors_of(Image& image, AgentId channel) {
    std::vector<Descriptor*> all;
    const auto add = [&](Task& task) {
        for (Descriptor& descriptor : task.chain) all.push_back(&descriptor);
    };
    if (channel.channel()) std::ranges::for_each(image.channels[channel.channel()].tasks, add);
    if (channel.io()) std::ranges::for_each(image.io_ports[channel.io()].tasks, add);
    for (Host& host : image.hosts) {
        for (Step& step : host.program.steps) {
            auto* queue = std::get_if<step::QueueTask>(&step.action);
            if (queue != nullptr && queue->channel == channel) add(queue->task);
        }
    }
    return all;
}

std::set<unsigned> header_ids_at(Image& image, const Descriptor& sender) {
    const auto fills_that_word = [&](const Endpoint& sink) {
        return std::ranges::any_of(descriptors_of(image, sink.agent), [&](const Descriptor* own) {
            return own->region == sender.region && own->offset == sender.offset;
        });
    };
    std::set<unsigned> ids;
    for (const FlowId id : image.flows.ids()) {
        const Flow& flow = image.flows[id];
        if (sender.region && flow.packet_id && flow.keeps_header &&
            std::ranges::any_of(flow.sinks, fills_that_word) &&
            std::ranges::count(descriptors_of(image, flow.source.agent), id, &Descriptor::packet) >
                0)
            ids.insert(*flow.packet_id);
    }
    return ids;
}

}  // namespace aiestall::mlir
