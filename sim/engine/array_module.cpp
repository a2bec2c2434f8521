#include "sim/engine/array_module.h"

#include <random>
#include <set>

namespace aiestall {
namespace {

std::map<Tile, TileContents> tiles_in_use(const Image& image) {
    std::map<Tile, TileContents> tiles;
    for (const Buffer& buffer : image.buffers) tiles.try_emplace(buffer.tile);
    for (const CoreId id : image.cores.ids()) tiles[image.cores[id].tile].core = id;
    for (const LockId id : image.locks.ids()) tiles[image.locks[id].tile].locks.push_back(id);
    for (const ChannelId id : image.channels.ids()) {
        tiles[image.channels[id].tile].channels.push_back(id);
    }
    return tiles;
}

std::set<AgentId> agents_served_by(const MainProgram& program) {
    std::set<AgentId> agents;
    for (const Step& step : program.steps) agents.insert(agent_served_by(step));
    return agents;
}

// Module names are made of numbers: SystemC rewrites a name with a dot or a space in it.
std::string numbered(const char* stem, std::uint32_t number) {
    return stem + std::to_string(number);
}

std::string tile_name(Tile tile) {
    return numbered(tile.is_compute() ? "tile_"
                    : tile.is_shim()  ? "shim_"
                                      : "memory_tile_",
                    tile.column) +
           numbered("_", tile.row);
}

}  // namespace

ArrayModule::ArrayModule(const sc_core::sc_module_name& name, const Image& image,
                         const Islands& islands, unsigned build_seed,
                         const std::set<IoPortId>& outside)
    : sc_module(name),
      image_(image),
      plios_(image_.io_ports.size()),
      junctions_(image_.junctions.size()),
      hosts_(image_.hosts.size()),
      channels_(image_.channels.size()) {
    for (const LinkId id : image_.links.ids()) {
        links_.push_back(std::make_unique<LinkModule>(numbered("link_", id.index).c_str(),
                                                      islands.of(id).scheduler, image_.links[id]));
    }

    std::vector<std::function<void()>> builders;
    const std::map<Tile, TileContents> tiles = tiles_in_use(image_);
    builders.reserve(tiles.size());
    for (const auto& entry : tiles) {
        builders.emplace_back([&] {
            tiles_[entry.first] = std::make_unique<TileModule>(
                tile_name(entry.first).c_str(), islands.of(entry.first), entry.first, entry.second,
                [&](AgentId agent) { return islands.of(agent); });
        });
    }
    for (const IoPortId id : image_.io_ports.ids()) {
        if (image_.io_ports[id].uses_ddr() || outside.contains(id)) continue;
        builders.emplace_back([&, id] {
            plios_[id.index] = std::make_unique<PlioModule>(numbered("plio_", id.index).c_str(),
                                                            islands.of(AgentId::of(id)), id);
            plios_[id.index]->stream(link(image_.io_ports[id].link));
        });
    }
    for (const JunctionId id : image_.junctions.ids()) {
        builders.emplace_back([&, id] {
            junctions_[id.index] = std::make_unique<JunctionModule>(
                numbered("junction_", id.index).c_str(), islands.of(AgentId::of(id)), id);
            for (const LinkId input : image_.junctions[id].inputs)
                junctions_[id.index]->inputs(link(input));
            for (const LinkId branch : image_.junctions[id].outputs)
                junctions_[id.index]->outputs(link(branch));
        });
    }
    for (const HostId id : image_.hosts.ids()) {
        builders.emplace_back([&, id] {
            hosts_[id.index] = std::make_unique<HostModule>(numbered("host_", id.index).c_str(),
                                                            islands.of(AgentId::of(id)), id);
        });
    }
    if (build_seed != 0) std::shuffle(builders.begin(), builders.end(), std::mt19937(build_seed));
    for (const auto& build : builders) build();

    wire_tiles();
    for (const HostId id : image_.hosts.ids()) {
        wire_host(*hosts_[id.index], image_.hosts[id].program);
    }
}

void ArrayModule::wire_tiles() {
    for (const auto& [tile, module] : tiles_) {
        for (const auto& channel : module->channels) {
            channel->stream(link(image_.channels[channel->id()].link));
            if (const LinkId fifo = image_.channels[channel->id()].fifo) channel->fifo(link(fifo));
            channels_[channel->id().index] = channel.get();
            for (const int side : {-1, 1}) {
                const auto neighbour = tiles_.find({tile.column + side, tile.row, tile.kind});
                if (!tile.is_compute() && neighbour != tiles_.end())
                    channel->memories(neighbour->second->memory);
            }
        }
        if (!module->core) continue;
        for (const StreamPortId id : stream_ports_of(image_, module->core->id())) {
            const StreamPort& port = image_.stream_ports[id];
            (port.is_output ? module->core->outputs : module->core->inputs)(link(port.link));
        }
        for (const Tile memory : image_.device.reach_of(tile)) {
            const auto neighbour = tiles_.find(memory);
            if (neighbour != tiles_.end()) module->core->memories(neighbour->second->memory);
        }
    }
}

void ArrayModule::wire_host(HostModule& host, const MainProgram& program) {
    std::set<Tile> tiles;
    const auto add_tiles = [&](const LockUse& use) {
        for (const LockId lock : use.locks) tiles.insert(image_.locks[lock].tile);
    };
    for (const Step& step : program.steps) {
        if (const auto* acquire = std::get_if<step::Acquire>(&step.action)) {
            add_tiles(acquire->use);
        } else if (const auto* release = std::get_if<step::Release>(&step.action)) {
            add_tiles(release->use);
        } else if (const auto* set = std::get_if<step::SetLock>(&step.action)) {
            add_tiles({{set->action.lock}});
        }
    }
    for (const Tile tile : tiles) host.memories(tiles_.at(tile)->memory);
    for (const AgentId id : agents_served_by(program)) {
        if (id.channel()) host.channels(*channels_[id.index]);
        if (id.core()) host.cores(*tiles_.at(image_.cores[id.core()].tile)->core);
    }
}

void ArrayModule::wire_shim(IoPortId id, ChannelInterface& channel,
                            MultiPort<MemoryInterface>& locks) {
    const auto tile = tiles_.find({*image_.io_ports[id].column, 0, Tile::Kind::shim});
    if (tile != tiles_.end()) locks(tile->second->memory);
    for (const HostId host : image_.hosts.ids()) {
        if (agents_served_by(image_.hosts[host].program).contains(AgentId::of(id)))
            hosts_[host.index]->channels(channel);
    }
}

void ArrayModule::collect(RunRecord& record) const {
    Outcome& outcome = record.outcome;
    const auto add_conflicts = [&](const auto& agent) {
        agent.conflicts().append_to(
            record.conflicts.emplace_back(agent.id(), std::vector<ConflictCount>()).second);
    };
    outcome.kernels.resize(image_.kernels.size());
    for (const auto& [tile, module] : tiles_) {
        for (const auto& channel : module->channels) add_conflicts(channel->agent());
        if (!module->core) continue;
        const CoreAgent& core = module->core->agent();
        add_conflicts(core);
        for (const KernelId kernel : image_.cores[module->core->id()].kernels) {
            outcome.kernels[kernel.index] = core.kernels()[image_.kernels[kernel].turn];
        }
    }
    for (const LockId id : image_.locks.ids()) {
        const LockUnit& lock = tiles_.at(image_.locks[id].tile)->memory.contents().lock(id);
        outcome.locks.push_back({lock.value(), lock.is_held()});
    }
    for (const auto& module : links_) {
        outcome.link_words.push_back(module->queue().size());
        outcome.link_delivered.push_back(module->queue().delivered());
    }
}

}  // namespace aiestall
