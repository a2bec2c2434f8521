#include <numeric>

#include "sim/input/graph/lowering/lowering.h"

namespace aiestall {
namespace {

LockUse following(LockUse use, RingId ring) {
    use.ring = ring;
    return use;
}

// The reader waits for the first value only, and the writer never. The selector keeps the two in
// different halves.
void add_async_rtp(Ring& ring, const LockUse& written, bool connected, KernelId kernel,
                   Handshakes& steps) {
    ring.regions = {ring.regions[ring.writes && connected ? 1 : 0]};
    if (!ring.writes) steps.before.push_back({step::Acquire{written}, kernel});
    steps.after.push_back({step::Release{written}, kernel});
}

/// The wrapper around one call of a kernel.
void add_call(const Lowering& lowering, KernelId kernel, MainProgram& program) {
    const KernelFunction& function = *lowering.design.kernels[kernel.index].function;
    Handshakes around;
    step::Call call;
    for (std::size_t port = 0; port <= function.stack_port(); ++port)
        call.ports.push_back(
            add_handshake(lowering, Lowering::port_of(kernel, port), program, around));
    Bytes margins = 0;
    for (const Port& port : function.ports) margins += port.margin;
    std::vector<Step>& steps = program.steps;
    steps.insert(steps.end(), around.before.begin(), around.before.end());
    // A margin is copied a vector a cycle.
    const Bytes copies = divide_up(margins, lowering.image.device.vector_bytes);
    if (copies > 0) steps.push_back({step::Delay{copies}, kernel});
    steps.push_back({std::move(call), kernel});
    steps.insert(steps.end(), around.after.begin(), around.after.end());
}

// Kernels take turns as often as their repeat counts allow, so a single buffer between them serves.
void write_main(const Lowering& lowering, Core& core) {
    const auto repeat = [&](KernelId kernel) {
        return lowering.design.kernels[kernel.index].repeat;
    };
    std::uint64_t rounds = 0;
    for (const KernelId kernel : core.kernels) rounds = std::gcd(rounds, repeat(kernel));
    std::vector<Step>& steps = core.program.steps;
    steps = {{step::Loop{lowering.design.iterations}}, {step::Loop{rounds}}};
    for (const KernelId kernel : core.kernels) {
        steps.push_back({step::Loop{repeat(kernel) / rounds}});
        add_call(lowering, kernel, core.program);
        steps.push_back({step::EndLoop{}});
    }
    steps.insert(steps.end(), {{step::EndLoop{}}, {step::EndIteration{}}, {step::EndLoop{}}});
}

void add_rtp_host(Lowering& lowering, Terminal terminal, const Port& port) {
    const PortMemory& memory = lowering.memories.at(terminal);
    const SetLocks& locks = lowering.locks.at(memory.set);
    MainProgram program;
    const RingId ring =
        program.rings.add({lowering.labels.at(terminal), !port.is_output, memory.regions});
    if (port.sync) {
        const Handshake& handshake = port.is_output ? locks.reader : locks.writer;
        program.steps = {{step::Loop{}},
                         {step::Acquire{following(handshake.acquire, ring)}},
                         {step::Release{following(handshake.release, ring)}},
                         {step::Advance{ring}},
                         {step::EndLoop{}}};
    } else if (!port.is_output) {
        program.steps = {{step::Release{{{locks.written}, 1, ring}}}};
    } else {
        return;
    }
    const auto& updates = lowering.design.host.rtp_update_cycles;
    if (const auto update = updates.find(terminal); update != updates.end() && update->second > 0)
        program.steps.insert(program.steps.begin() + (port.sync ? 1 : 0),
                             {step::Delay{update->second}});
    lowering.image.hosts.add({lowering.add_label("host", port.where), std::move(program)});
}

}  // namespace

Binding add_handshake(const Lowering& lowering, Terminal terminal, MainProgram& program,
                      Handshakes& steps) {
    const Port* port = lowering.design.port(terminal);
    if (port != nullptr && !port->has_memory()) return {.stream = lowering.streams.at(terminal)};
    const KernelId kernel = Lowering::kernel_of(terminal);
    const PortMemory& memory = lowering.memories.at(terminal);
    const bool writes = port != nullptr && port->is_output;
    const RingId ring = program.rings.add({lowering.labels.at(terminal), writes, memory.regions});
    const auto locks = lowering.locks.find(memory.set);
    if (port == nullptr || locks == lowering.locks.end()) return {ring};
    if (port->kind == Port::Kind::rtp && !port->sync) {
        add_async_rtp(program.rings[ring], {{locks->second.written}, 1, ring},
                      lowering.image.sets[memory.set].users.size() > 1, kernel, steps);
        return {ring};
    }
    const Handshake& handshake = writes ? locks->second.writer : locks->second.reader;
    if (port->async)
        return {ring, 0, following(handshake.acquire, ring), following(handshake.release, ring)};
    steps.before.push_back({step::Acquire{following(handshake.acquire, ring)}, kernel});
    steps.after.push_back({step::Release{following(handshake.release, ring)}, kernel});
    steps.after.push_back({step::Advance{ring}, kernel});
    return {ring};
}

void lower_programs(Lowering& lowering) {
    const Design& design = lowering.design;
    for (Core& core : lowering.image.cores) {
        if (const auto main = design.compiled_mains.find(core.tile);
            main != design.compiled_mains.end()) {
            write_compiled_program(lowering, *main->second, core);
        } else if (!design.kernels[core.kernels.front().index].is_idle) {
            write_main(lowering, core);
        }
    }
    for (const auto& [terminal, memory] : lowering.memories) {
        const BufferSet& set = lowering.image.sets[memory.set];
        if (set.kind == BufferSet::Kind::rtp && set.users.size() == 1) {
            add_rtp_host(lowering, terminal, *lowering.design.port(terminal));
        }
    }
}

}  // namespace aiestall
