#include "models/tile/tile_modules.h"

namespace aiestall {
Reach resolve(const Image& image, AgentId agent, MultiPort<MemoryInterface>& port) {
    std::vector<TileMemory*> memories;
    memories.reserve(port.size());
    for (int index = 0; index < port.size(); ++index) memories.push_back(&port[index]->contents());
    return {image, agent, memories};
}

CoreAgent& CoreModule::agent() {
    if (agent_) return *agent_;
    std::vector<LinkQueue*> links;
    std::array<int, 2> taken{};
    for (const StreamPortId port : stream_ports_of(context_.image, id_)) {
        const bool is_output = context_.image.stream_ports[port].is_output;
        links.push_back(&(is_output ? outputs : inputs)[taken[is_output ? 1 : 0]++]->queue());
    }
    return agent_.emplace(context_, id_, resolve(context_.image, AgentId::of(id_), memories),
                          links);
}

DmaAgent& DmaModule::agent() {
    if (!agent_) {
        agent_.emplace(context_, id_, resolve(context_.image, AgentId::of(id_), memories),
                       stream->queue(), fifo.size() > 0 ? &fifo->queue() : nullptr);
    }
    return *agent_;
}

void HostModule::end_of_elaboration() {
    HostAgent::Channels agents;
    for (int index = 0; index < channels.size(); ++index) {
        TaskQueue& tasks = channels[index]->tasks();
        agents[tasks.owner()] = &tasks;
    }
    HostAgent::Cores controlled;
    for (int index = 0; index < cores.size(); ++index) {
        CoreAgent& core = cores[index]->agent();
        controlled[core.id().core()] = &core;
    }
    agent_.emplace(context_, id_, resolve(context_.image, AgentId::of(id_), memories),
                   std::move(agents), std::move(controlled));
}

TileModule::TileModule(const sc_core::sc_module_name& name, const Context& context, Tile tile,
                       const TileContents& contents,
                       const std::function<Context(AgentId)>& context_of)
    : sc_module(name), memory("memory", context, tile, contents.locks) {
    if (contents.core)
        core = std::make_unique<CoreModule>("core", context_of(AgentId::of(contents.core)),
                                            contents.core);
    for (const ChannelId id : contents.channels) {
        const Channel& channel = context.image.channels[id];
        const bool sends = channel.direction == Channel::Direction::mm2s;
        const std::string label = (sends ? "mm2s_" : "s2mm_") + std::to_string(channel.number);
        channels.push_back(
            std::make_unique<DmaModule>(label.c_str(), context_of(AgentId::of(id)), id));
        channels.back()->memories(memory);
    }
}

}  // namespace aiestall
