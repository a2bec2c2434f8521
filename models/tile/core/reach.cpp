#include "models/tile/core/reach.h"

#include <stdexcept>

namespace aiestall {
namespace {

constexpr unsigned kFirstDmaPort = kMemoriesInReach * kCoreUnits;
constexpr unsigned kPortsOfADma = 64;
constexpr unsigned kHostPort = kFirstDmaPort + 3 * kPortsOfADma;

unsigned core_port(Tile core, Tile memory) {
    if (core == memory) return 0;
    if (core.row == memory.row) return 2 * kCoreUnits;
    return (core.row < memory.row ? 1 : 3) * kCoreUnits;
}

unsigned port_at(const Image& image, AgentId agent, Tile memory) {
    if (agent.core()) return core_port(image.cores[agent.core()].tile, memory);
    if (!agent.channel()) return kHostPort;
    const Channel& channel = image.channels[agent.channel()];
    // A memory tile also serves the channels of those to its west and east.
    const unsigned side = channel.tile == memory ? 0 : channel.tile.column < memory.column ? 1 : 2;
    return kFirstDmaPort + side * kPortsOfADma + 2 * channel.number +
           static_cast<unsigned>(channel.direction);
}

}  // namespace

TileMemory::TileMemory(const Context& context, Tile tile, std::vector<LockId> locks)
    : banks_(context.scheduler, context.image.device.shape_of(tile).memory,
             context.image.device.arbitration),
      tile_(tile),
      lock_ids_(std::move(locks)) {
    for (const LockId id : lock_ids_) {
        locks_.emplace_back(context.scheduler, context.image.device,
                            context.image.locks[id].initial);
    }
}

LockUnit& TileMemory::lock(LockId id) {
    return locks_.at(std::ranges::find(lock_ids_, id) - lock_ids_.begin());
}

Reach::Reach(const Image& image, AgentId agent, const std::vector<TileMemory*>& memories)
    : image_(image) {
    for (TileMemory* memory : memories) {
        const auto port = static_cast<ArbiterPort>(port_at(image, agent, memory->tile()));
        entries_.push_back({memory, port});
    }
}

const Reach::Entry& Reach::find(Tile tile) const {
    for (const Entry& entry : entries_) {
        if (entry.memory->tile() == tile) return entry;
    }
    throw std::logic_error("the Image uses a memory that its agent cannot reach");
}

Window Reach::window(RegionId region) const {
    const Region& part = image_.regions[region];
    const Buffer& buffer = image_.buffers[part.buffer];
    const Entry& entry = find(buffer.tile);
    return {&entry.memory->banks(), region, buffer.address + part.offset, part.bytes, entry.port};
}

LockHandle Reach::lock(LockAction action, Agent& agent) const {
    const Entry& entry = find(image_.locks[action.lock].tile);
    return {action.lock,
            &entry.memory->lock(action.lock),
            {&agent, entry.port, action.value, action.is_exact}};
}

}  // namespace aiestall
