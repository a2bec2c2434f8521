#include "sim/analysis/analyse.h"

#include <algorithm>
#include <map>

#include "sim/analysis/banks/conflicts.h"
#include "sim/analysis/ddr/bandwidth_log.h"
#include "sim/analysis/ddr/ddr_advice.h"
#include "sim/analysis/ddr/ddr_analysis.h"
#include "sim/analysis/names.h"
#include "sim/analysis/period.h"
#include "sim/analysis/waits/bottleneck.h"
#include "sim/analysis/waits/deadlock.h"
#include "sim/analysis/waits/flow_advice.h"
#include "sim/mapping/memory_plan.h"

namespace aiestall {
namespace {

void add_kernels(const Image& image, const Outcome& outcome, Result& result) {
    for (const KernelId id : image.kernels.ids()) {
        const Function& function = image.functions[image.kernels[id].function];
        const bool touches_memory = std::ranges::any_of(
            function.code, [](const Instruction& step) { return !step.pointer_ops.empty(); });
        result.kernels.push_back({image.name(id),
                                  function.name,
                                  image.tile_of(id),
                                  outcome.kernels[id.index],
                                  image.kernels[id].is_assumed,
                                  touches_memory,
                                  {},
                                  explicit_place(image.labels[image.kernels[id].label]),
                                  function.source,
                                  function.length,
                                  function.has_unknown_banks,
                                  image.kernels[id].profiled,
                                  image.kernels[id].is_idle});
    }
    for (const ConflictCount& count : outcome.conflicts) {
        if (count.key.kernel && count.stall_cycles > 0)
            result.kernels[count.key.kernel.index].memory_stalls[count.key.instruction] +=
                count.stall_cycles;
    }
}

void add_tiles(const Image& image, const Outcome& outcome, Result& result) {
    std::map<Tile, TileResult> tiles;
    for (const Core& core : image.cores) {
        TileResult& tile = tiles[core.tile];
        for (const KernelId id : core.kernels) {
            tile.kernels.push_back(image.name(id));
            tile.has_assumed_kernel = tile.has_assumed_kernel || image.kernels[id].is_assumed;
            tile.cycles += outcome.kernels[id.index].cycles;
            tile.stalls += outcome.kernels[id.index].stalls;
        }
    }
    for (const Buffer& buffer : image.buffers) {
        if (const auto tile = tiles.find(buffer.tile); tile != tiles.end())
            tile->second.buffers.push_back(image.name(buffer.label));
    }
    for (auto& [place, tile] : tiles) {
        tile.tile = place;
        result.tiles.push_back(std::move(tile));
    }
}

BufferResult describe_buffer(const Image& image, BufferId id, Bytes offset, Bytes bytes) {
    const Buffer& buffer = image.buffers[id];
    const MemoryShape& memory = image.device.shape_of(buffer.tile).memory;
    // `check` also describes buffers that do not fit.
    const Bytes start = std::min(buffer.address + offset, memory.bytes - 1);
    const BankSpan span = BankSpan::of(memory, start, std::min(bytes, memory.bytes - start));
    return {image.name(id),
            buffer.tile,
            buffer.address + offset,
            bytes,
            span.first,
            span.last,
            !buffer.requested.address,
            explicit_place(image.labels[buffer.label])};
}

void add_buffers(const Image& image, Result& result) {
    for (const BufferSet& set : image.sets) {
        if (image.buffers[set.buffers.front()].bytes == 0) continue;
        std::vector<BufferResult> buffers;
        buffers.reserve(set.buffers.size());
        for (const BufferId id : set.buffers)
            buffers.push_back(describe_buffer(image, id, 0, image.buffers[id].bytes));
        for (const SetName& name : set.names)
            result.buffers.push_back(
                {image.name(name.label), buffers, &name != &set.names.front()});
    }
    for (const Region& region : image.regions) {
        if (region.kind != Region::Kind::variable) continue;
        BufferResult part = describe_buffer(image, region.buffer, region.offset, region.bytes);
        part.name = image.name(region.label);
        result.statics.push_back(std::move(part));
    }
}

/// A channel's first descriptor, if the user wrote one; or else where it is named.
Location place_of(const Image& image, const std::vector<Task>& tasks, LabelId name) {
    const LabelId site = tasks.empty() ? LabelId{} : tasks.front().chain.front().site;
    return explicit_place(image.labels[site ? site : name]);
}

void add_transfers(const Image& image, const Outcome& outcome, Result& result) {
    for (const IoPortId id : image.io_ports.ids()) {
        const IoPort& io = image.io_ports[id];
        const AgentCounters& moved = outcome.agents.at(AgentId::of(id));
        // The time from the first beat to the last carries every beat but one.
        const auto timed_bytes = static_cast<double>(moved.bytes - moved.first_beat_bytes);
        const auto span = static_cast<double>(moved.last_beat_ps - moved.first_beat_ps);
        result.io.push_back({image.name(io.label),
                             io.is_input,
                             io.column,
                             moved.bytes,
                             moved.first_beat_ps,
                             moved.last_beat_ps,
                             span > 0 ? timed_bytes / span * 1e6 : 0,
                             {},
                             place_of(image, io.tasks, io.label)});
        if (io.uses_ddr()) result.io.back().ddr = describe_ddr_port(image, outcome, id);
        if (!io.is_input && io.kind != IoKind::ddr_master && moved.beats > 0)
            result.latency_cycles = std::min(result.latency_cycles.value_or(kNever),
                                             image.device.clock.cycles_in(moved.first_beat_ps));
    }
    for (const ChannelId id : image.channels.ids()) {
        const Channel& channel = image.channels[id];
        const AgentCounters& moved = outcome.agents.at(AgentId::of(id));
        result.channels.push_back({image.name(channel.label), image.name(channel.port),
                                   channel_name(channel), channel.tile, moved.words * kWordBytes,
                                   moved.lock_stalls, moved.lock_stall_cycles,
                                   place_of(image, channel.tasks, channel.port)});
    }
}

}  // namespace

void describe_layout(const Image& image, const Outcome& outcome, Result& result) {
    result.device = image.device.name;

    result.logical_banks =
        image.device.columns == 0 ? 0 : image.device.compute_tile.memory.logical_banks();
    result.clock = image.device.clock;
    add_kernels(image, outcome, result);
    add_buffers(image, result);
}

Result analyse(const Image& image, const Outcome& outcome) {
    const std::optional<double> period = period_of(image, outcome);
    Result result{.status = outcome.status,
                  .iterations = image.ending.iterations,
                  .cycles = outcome.cycles,
                  .iteration_cycles = period.value_or(static_cast<double>(outcome.cycles)),
                  .has_period = period.has_value(),
                  .has_fixed_work = image.ending.has_fixed_work(),
                  .steady_iterations = image.ending.iterations};
    if (outcome.status == Status::finished && image.ending.input_ends)
        result.steady_state =
            has_settled(image, outcome) ? SteadyState::settles : SteadyState::input_ends;
    describe_layout(image, outcome, result);
    add_tiles(image, outcome, result);
    add_transfers(image, outcome, result);
    set_rates(image, result);
    for (Conflict& conflict : rank_conflicts(image, outcome)) {
        (conflict.kernel_id ? result.conflicts : result.dma_conflicts)
            .push_back(std::move(conflict));
    }
    result.controllers = describe_controllers(image, outcome);
    result.ddr_window_ns = default_window_ns(result.clock.time_of(result.cycles));
    const WaitGraph waits(image, outcome);
    result.bottleneck = find_bottleneck(waits);
    result.left_waiting = find_left_waiting(waits);
    if (outcome.status == Status::deadlock) {
        result.deadlock = explain_deadlock(waits);
        result.advice.push_back({diagnosis::Hang{}, result.deadlock.releases});
    } else if (result.kernel_of_unknown_length() != nullptr) {
        // A short call stood in for it, so whatever set the pace of this run may not set the real
        // one.
        result.bottleneck = {};
        result.has_period = false;
    }
    return result;
}

void advise_on_pace(const Image& image, const Outcome& outcome, Result& result) {
    if (outcome.status == Status::deadlock || result.kernel_of_unknown_length() != nullptr) return;
    if (result.bottleneck.has_blocking_packets(result.cycles))
        result.advice.push_back({diagnosis::PacketBlocking{}});
    for (Advice& advice : advise_on_flow(WaitGraph(image, outcome), result))
        result.advice.push_back(std::move(advice));
    if (!outcome.controllers.empty()) advise_on_ddr(image, result);
}

}  // namespace aiestall
