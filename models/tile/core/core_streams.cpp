#include "models/tile/core/core_streams.h"

#include <algorithm>

namespace aiestall {

std::vector<StreamPortId> stream_ports_of(const Image& image, CoreId core) {
    std::vector<StreamPortId> ports;
    for (const Step& step : image.cores[core].program.steps) {
        const auto* call = std::get_if<step::Call>(&step.action);
        if (call == nullptr) continue;
        for (const Binding& binding : call->ports) {
            if (binding.stream && std::ranges::count(ports, binding.stream) == 0)
                ports.push_back(binding.stream);
        }
    }
    return ports;
}

CoreStreams::CoreStreams(const Image& image, CoreId core, const std::vector<LinkQueue*>& links) {
    for (const StreamPortId id : stream_ports_of(image, core)) {
        const StreamPort& port = image.stream_ports[id];
        const Resource resource =
            port.is_output ? Resource::room_in(port.link) : Resource::words_in(port.link);
        ports_.push_back({id,
                          links.at(ports_.size()),
                          {resource, port.is_cascade ? CoreState::cascade : CoreState::stream}});
    }
}

CoreStreams::Port& CoreStreams::port_of(const StreamOp& op, const step::Call& call) {
    return *std::ranges::find(ports_, call.ports[op.port].stream, &Port::id);
}

CoreStreams::Blocker CoreStreams::look(const Instruction& bundle, const step::Call& call,
                                       Agent& core, Cycle now) {
    for (const StreamOp& op : bundle.stream_ops) {
        const Port& port = port_of(op, call);
        Blocker blocker = port.blocker;
        if (now < port.rests_until) {
            blocker.retry_at = port.rests_until;
            blocker.is_pacing = true;
            return blocker;
        }
        if (blocker.resource.kind == Resource::Kind::words) {
            blocker.retry_at = port.queue->await_words(core, op.words);
            if (blocker.retry_at > now) return blocker;
        } else if (port.queue->room() < op.words) {
            port.queue->await_room(core);
            return blocker;
        }
    }
    return {};
}

void CoreStreams::move(const Instruction& bundle, const step::Call& call, Cycle now) {
    for (const StreamOp& op : bundle.stream_ops) {
        Port& port = port_of(op, call);
        port.rests_until = now + op.words;
        for (unsigned word = 0; word < op.words; ++word) {
            if (port.blocker.resource.kind == Resource::Kind::words) {
                port.queue->pop(now);
            } else {
                port.queue->push({}, now);
            }
        }
    }
}

}  // namespace aiestall
