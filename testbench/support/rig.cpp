#include "testbench/support/rig.h"

namespace aiestall::test {

Device round_device() {
    Device device;
    device.columns = device.rows = 4;
    device.compute_tile = {{65536, 8, 16, 2}, 16, 2, 16};
    device.lock_max_value = 63;
    device.vector_bytes = device.vector_alignment = 32;
    device.call_cycles = 10;
    device.lock_cycles = 2;
    device.dma_read_fifo_words = 12;
    device.dma_write_fifo_words = 16;
    device.dma_urgent_words = 1;
    device.dma_setup_cycles = 4;
    device.dma_gap_cycles = 1;
    device.stream_bits = 32;
    return device;
}

PointerOp load(PointerIndex pointer, Bytes bytes, int at) {
    return {.pointer = pointer, .bytes = bytes, .step = static_cast<int>(bytes), .at = at};
}

PointerOp store(PointerIndex pointer, Bytes bytes, std::uint8_t delay) {
    return {PointerOp::Kind::store, kStoreUnit, delay, pointer, bytes, static_cast<int>(bytes)};
}

PointerOp stepping(PointerOp op, int step) {
    op.step = step;
    return op;
}

Code bundle(std::vector<PointerOp> ops) {
    std::uint8_t loads = 0;
    for (PointerOp& op : ops) {
        if (op.kind == PointerOp::Kind::load) op.unit = loads++;
    }
    return {{.pointer_ops = std::move(ops)}};
}

Code nop(Cycle cycles) { return {{.kind = Instruction::Kind::idle, .count = cycles}}; }

Code operator+(Code first, const Code& second) {
    const auto shift = static_cast<std::uint32_t>(first.size());
    for (Instruction instruction : second) {
        instruction.jump += shift;
        first.push_back(std::move(instruction));
    }
    return first;
}

Code loop(std::uint64_t passes, const Code& body) {
    Code code = Code{{.kind = Instruction::Kind::loop, .count = passes}} + body;
    code.push_back({.kind = Instruction::Kind::end_loop, .jump = 1});
    return code;
}

LabelId Rig::label(const std::string& stem) {
    return image.labels.add({stem + std::to_string(image.labels.size())});
}

RegionId Rig::memory(Tile tile, Bytes address, Bytes bytes) {
    const LabelId name = label("buffer");
    const BufferSetId set = image.sets.add({});
    const BufferId buffer = image.buffers.add({name, set, bytes, tile, address});
    image.sets[set].buffers = {buffer};
    return image.regions.add({Region::Kind::data, name, buffer, 0, bytes});
}

LinkId Rig::link(unsigned latency, unsigned depth) {
    return image.links.add({{}, latency, depth, image.device.stream_words()});
}

CoreId Rig::core(Tile tile) {
    for (const CoreId id : image.cores.ids()) {
        if (image.cores[id].tile == tile) return id;
    }
    return image.cores.add({tile});
}

Step Rig::call(Tile tile, Code code, const std::vector<RegionId>& ports) {
    std::uint64_t position = 0;
    for (Instruction& instruction : code) {
        instruction.pc = position * kBundleBytes;
        if (instruction.kind == Instruction::Kind::bundle) ++position;
        if (instruction.kind == Instruction::Kind::idle) position += instruction.count;
    }
    const CoreId core_id = core(tile);
    Core& owner = image.cores[core_id];
    Function function{.code = std::move(code)};
    step::Call action;
    for (const RegionId region : ports) {
        function.pointers.push_back({"", static_cast<PortIndex>(action.ports.size()), 0, true});
        action.ports.push_back({owner.program.rings.add({.regions = {region}})});
    }
    const auto turn = static_cast<unsigned>(owner.kernels.size());
    const FunctionId body = image.functions.add(std::move(function));
    owner.kernels.push_back(image.kernels.add({label("kernel"), body, core_id, turn}));
    return {action, owner.kernels.back()};
}

void Rig::program(Tile tile, const std::vector<Step>& steps) {
    std::vector<Step>& program = image.cores[core(tile)].program.steps;
    program.insert(program.end(), steps.begin(), steps.end());
}

KernelId Rig::run_once(Tile tile, Code code, const std::vector<RegionId>& ports) {
    const Step step = call(tile, std::move(code), ports);
    program(tile, {step});
    return step.kernel;
}

ChannelId Rig::channel(Channel::Direction direction, LinkId link, std::vector<Task> tasks) {
    Channel channel{.label = label("channel"), .direction = direction, .link = link};
    if (!tasks.empty()) {
        channel.tile = image.buffers[image.regions[tasks[0].chain[0].region].buffer].tile;
    }
    for (const Channel& other : image.channels) {
        if (other.tile == channel.tile && other.direction == direction) ++channel.number;
    }
    channel.tasks = std::move(tasks);
    return image.channels.add(std::move(channel));
}

IoPortId Rig::ideal_source(LinkId link) {
    return image.io_ports.add({label("source"), true, 0, 1, image.device.clock, link});
}

IoPortId Rig::ideal_sink(LinkId link, Words words) {
    return image.io_ports.add({label("sink"), false, 0, 1, image.device.clock, link, {}, words});
}

Step acquire(LockId lock, int value) { return {step::Acquire{{{lock}, value}}}; }
Step release(LockId lock, int value) { return {step::Release{{{lock}, value}}}; }
Step delay(Cycle cycles) { return {step::Delay{cycles}}; }
Descriptor transfer(RegionId region, std::uint32_t words) { return {region, 0, {{words, 1}}}; }

Tape::Entry& Tape::latest(AgentId agent) {
    return *std::find_if(stalls.rbegin(), stalls.rend(),
                         [&](const Entry& entry) { return entry.stall.agent == agent; });
}

Cycle cycles_in(const Outcome& outcome, KernelId kernel, CoreState state) {
    return outcome.kernels[kernel.index].cycles[state];
}

Cycle conflict_cycles(const Outcome& outcome) {
    Cycle cycles = 0;
    for (const ConflictCount& conflict : outcome.conflicts) cycles += conflict.lost_cycles;
    return cycles;
}

}  // namespace aiestall::test
