#include <numeric>

#include "sim/mapping/lowering/lowering.h"

namespace aiestall {
namespace {

LockUse following(LockUse use, RingId ring) {
    use.ring = ring;
    return use;
}

/// The wrapper around one call of a kernel.
class Wrapper {
public:
    Wrapper(const Lowering& lowering, KernelId kernel, MainProgram& program)
        : lowering_(lowering), kernel_(kernel), program_(program) {
        const KernelFunction& function = *lowering.design.kernels[kernel.index].function;
        for (std::size_t port = 0; port <= function.stack_port(); ++port)
            bind(Lowering::port_of(kernel, port));
    }

    void append() {
        std::vector<Step>& steps = program_.steps;
        steps.insert(steps.end(), before_.begin(), before_.end());
        // A margin is copied a vector a cycle.
        const Bytes copies = divide_up(margins_, lowering_.image.device.vector_bytes);
        if (copies > 0) steps.push_back({step::Delay{copies}, kernel_});
        steps.push_back({call_, kernel_});
        steps.insert(steps.end(), after_.begin(), after_.end());
    }

private:
    void bind(Terminal terminal) {
        const Port* port = lowering_.design.port(terminal);
        if (port != nullptr && !port->has_memory())
            return call_.ports.push_back({.stream = lowering_.streams.at(terminal)});
        const PortMemory& memory = lowering_.memories.at(terminal);
        const bool writes = port != nullptr && port->is_output;
        const RingId ring =
            program_.rings.add({lowering_.labels.at(terminal), writes, memory.regions});
        Binding& binding = call_.ports.emplace_back(Binding{ring});
        if (port == nullptr) return;
        margins_ += port->margin;
        const auto locks = lowering_.locks.find(memory.set);
        if (locks == lowering_.locks.end()) return;
        if (port->kind == Port::Kind::rtp && !port->sync) {
            return bind_async_rtp(ring, locks->second.written,
                                  lowering_.image.sets[memory.set].users.size() > 1);
        }
        const Handshake& handshake = writes ? locks->second.writer : locks->second.reader;
        if (port->async) {
            binding.acquire = following(handshake.acquire, ring);
            binding.release = following(handshake.release, ring);
            return;
        }
        before_.push_back({step::Acquire{following(handshake.acquire, ring)}, kernel_});
        after_.push_back({step::Release{following(handshake.release, ring)}, kernel_});
        after_.push_back({step::Advance{ring}, kernel_});
    }

    // The reader waits for the first value only, and the writer never. The selector keeps the two
    // in different halves.
    void bind_async_rtp(RingId id, LockId written, bool connected) {
        Ring& ring = program_.rings[id];
        ring.regions = {ring.regions[ring.writes && connected ? 1 : 0]};
        const LockUse use{{written}, 1, id};
        if (!ring.writes) before_.push_back({step::Acquire{use}, kernel_});
        after_.push_back({step::Release{use}, kernel_});
    }

    const Lowering& lowering_;
    KernelId kernel_;
    MainProgram& program_;
    std::vector<Step> before_;
    step::Call call_;
    std::vector<Step> after_;
    Bytes margins_ = 0;
};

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
        Wrapper(lowering, kernel, core.program).append();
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
    lowering.image.hosts.add({lowering.add_label("host", port.where), std::move(program)});
}

}  // namespace

void lower_programs(Lowering& lowering) {
    for (Core& core : lowering.image.cores) write_main(lowering, core);
    for (const auto& [terminal, memory] : lowering.memories) {
        const BufferSet& set = lowering.image.sets[memory.set];
        if (set.kind == BufferSet::Kind::rtp && set.users.size() == 1) {
            add_rtp_host(lowering, terminal, *lowering.design.port(terminal));
        }
    }
}

}  // namespace aiestall
