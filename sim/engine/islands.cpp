#include "sim/engine/islands.h"

#include <boost/pending/disjoint_sets.hpp>

namespace aiestall {
namespace {

/// The ports that a function accesses. One that it never touches joins nothing.
std::vector<bool> ports_in_use(const Function& function, std::size_t ports) {
    std::vector<bool> used(ports);
    for (const Instruction& instruction : function.code) {
        for (const PointerOp& op : instruction.pointer_ops) {
            if (op.is_access()) used[function.pointers[op.pointer].port] = true;
        }
    }
    return used;
}

}  // namespace

Islands::Islands(const Context& common, ClockDomain& clock, bool joined)
    : common_(common), nodes_(first_link_ + common.image.links.size()) {
    const Image& image = common.image;
    for (const ChannelId id : image.channels.ids()) {
        const std::size_t node = add_agent(AgentId::of(id));
        join_link(node, image.channels[id].link);
        join_link(node, image.channels[id].fifo);
        for (const Task& task : image.channels[id].tasks) join_task(node, task);
    }
    for (const JunctionId id : image.junctions.ids()) {
        const std::size_t node = add_agent(AgentId::of(id));
        for (const LinkId input : image.junctions[id].inputs) join_link(node, input);
        for (const LinkId branch : image.junctions[id].outputs) join_link(node, branch);
    }
    for (const IoPortId id : image.io_ports.ids()) {
        const std::size_t node = add_agent(AgentId::of(id));
        join_link(node, image.io_ports[id].link);
        if (image.io_ports[id].uses_ddr()) joints_.emplace_back(node, 0);

        for (const Task& task : image.io_ports[id].tasks) join_task(node, task);
    }
    for (const CoreId id : image.cores.ids())
        join_program(add_agent(AgentId::of(id)), image.cores[id].program);
    for (const HostId id : image.hosts.ids())
        join_program(add_agent(AgentId::of(id)), image.hosts[id].program);

    boost::disjoint_sets_with_storage<> sets(nodes_);
    for (const auto& [one, other] : joints_) sets.union_set(one, other);
    std::map<std::size_t, Scheduler*> islands{{sets.find_set(std::size_t{0}), &common.scheduler}};
    for (std::size_t node = 0; node < nodes_; ++node) {
        Scheduler*& scheduler = islands[sets.find_set(joined ? 0 : node)];
        if (scheduler == nullptr) scheduler = &clock.add_island();
        schedulers_.push_back(scheduler);
    }
}

Context Islands::of(Tile memory) const {
    const auto used = memories_.find(memory);
    return with(used == memories_.end() ? 0 : used->second);
}

IslandMap Islands::map(const ClockDomain& clock) const {
    const Image& image = common_.image;
    std::map<const Scheduler*, std::size_t> numbers;
    for (const Scheduler* scheduler : clock.schedulers())
        numbers.emplace(scheduler, numbers.size());
    const auto island_of = [&](auto part) { return numbers.at(&of(part).scheduler); };
    IslandMap found;
    for (const auto& entry : agents_) found.of_agent[entry.first] = island_of(entry.first);
    for (const Buffer& buffer : image.buffers) found.of_buffer.push_back(island_of(buffer.tile));
    for (const Lock& lock : image.locks) found.of_lock.push_back(island_of(lock.tile));
    for (const LinkId id : image.links.ids()) found.of_link.push_back(island_of(id));
    return found;
}

std::size_t Islands::add_agent(AgentId agent) { return agents_[agent] = nodes_++; }

void Islands::join_memory(std::size_t node, Tile memory) {
    joints_.emplace_back(node, memories_.try_emplace(memory, node).first->second);
}

void Islands::join_link(std::size_t node, LinkId link) {
    if (link) joints_.emplace_back(node, first_link_ + link.index);
}

void Islands::join_task(std::size_t node, const Task& task) {
    const Image& image = common_.image;
    for (const Descriptor& descriptor : task.chain) {
        if (descriptor.region)
            join_memory(node, image.buffers[image.regions[descriptor.region].buffer].tile);
        if (descriptor.acquire) join_memory(node, image.locks[descriptor.acquire->lock].tile);
        for (const LockAction& release : descriptor.releases)
            join_memory(node, image.locks[release.lock].tile);
    }
}

void Islands::join_program(std::size_t node, const MainProgram& program) {
    const Image& image = common_.image;
    const auto join_locks = [&](const LockUse& use) {
        for (const LockId lock : use.locks) join_memory(node, image.locks[lock].tile);
    };
    const auto join_call = [&](const step::Call& call, KernelId kernel) {
        const std::vector<bool> used =
            ports_in_use(image.functions[image.kernels[kernel].function], call.ports.size());
        for (std::size_t port = 0; port < call.ports.size(); ++port) {
            const Binding& binding = call.ports[port];
            if (binding.acquire) join_locks(*binding.acquire);
            if (binding.release) join_locks(*binding.release);
            if (binding.stream) join_link(node, image.stream_ports[binding.stream].link);
            if (!used[port]) continue;
            for (const RegionId region : program.rings[binding.ring].regions)
                join_memory(node, image.buffers[image.regions[region].buffer].tile);
        }
    };
    for (const Step& step : program.steps) {
        if (const auto* acquire = std::get_if<step::Acquire>(&step.action)) {
            join_locks(acquire->use);
        } else if (const auto* release = std::get_if<step::Release>(&step.action)) {
            join_locks(release->use);
        } else if (const auto* call = std::get_if<step::Call>(&step.action)) {
            join_call(*call, step.kernel);
        } else if (const auto* queue = std::get_if<step::QueueTask>(&step.action)) {
            join_task(node, queue->task);
        } else if (const auto* set = std::get_if<step::SetLock>(&step.action)) {
            join_locks({{set->action.lock}});
        }
        if (const AgentId served = agent_served_by(step))
            joints_.emplace_back(node, node_of(served));
    }
}

}  // namespace aiestall
