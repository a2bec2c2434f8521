// The main program of a core whose listing was run.
#include <fmt/format.h>

#include <numeric>

#include "sim/input/graph/lowering/lowering.h"

namespace aiestall {
namespace {

using Use = CompiledMain::Use;

/// The code names each half by itself, so each gets a ring of its own, which never turns.
class CompiledProgram {
public:
    CompiledProgram(Lowering& lowering, const CompiledMain& main, Core& core)
        : lowering_(lowering),
          image_(lowering.image),
          main_(main),
          core_(core),
          steps_(core.program.steps) {
        for (const KernelId kernel : core.kernels) {
            for (std::size_t port = 0;
                 port < lowering.design.kernels[kernel.index].function->ports.size(); ++port) {
                const Terminal terminal = Lowering::port_of(kernel, port);
                if (!main.locked_halves.contains(terminal))
                    add_handshake(lowering, terminal, core.program, handshakes_[kernel]);
            }
        }
    }

    void write() {
        const std::uint64_t total = lowering_.design.iterations;
        const std::uint64_t period = main_.period() * turns_of_other_depths();
        std::uint64_t done = 0;
        const auto add_iterations = [&](std::uint64_t count) {
            for (; count > 0; --count) add_iteration(main_.iteration(done++));
        };
        add_iterations(std::min<std::uint64_t>(total, main_.first_repeated));
        if (const std::uint64_t passes = (total - done) / period; passes > 0) {
            steps_.push_back({step::Loop{passes}});
            add_iterations(period);
            steps_.push_back({step::EndLoop{}});
            done += (passes - 1) * period;
        }
        add_iterations(total - done);
    }

private:
    /// After so many periods of the code, every port is back at the same half. That takes more than
    /// one where an overlay has changed a depth, or where the period is only a guess.
    std::uint64_t turns_of_other_depths() {
        std::uint64_t turns = 1;
        for (const auto& [terminal, linked] : main_.locked_halves) {
            const std::uint64_t halves = lowering_.memories.at(terminal).regions.size();
            std::uint64_t releases = 0;
            for (std::size_t number = main_.first_repeated; number < main_.iterations.size();
                 ++number) {
                for (const CompiledMain::Part& part : main_.iterations[number]) {
                    const std::uint64_t count =
                        part.releases.contains(terminal) ? part.releases.at(terminal) : 0;
                    releases += count;
                    if (count <= 1 || halves == linked) continue;
                    const Label& port = image_.labels[lowering_.labels.at(terminal)];
                    lowering_.diagnostics.error(
                        port.where,
                        fmt::format("the code goes round the {} buffers of '{}' inside a call, so "
                                    "it cannot have {}",
                                    linked, port.name, halves),
                        "compile it with that depth, or give the kernel a 'program'");
                    return 1;
                }
            }
            turns = std::lcm(turns, halves / std::gcd(halves, releases));
        }
        return turns;
    }

    void add_iteration(const std::vector<CompiledMain::Part>& parts) {
        for (const CompiledMain::Part& part : parts) {
            const KernelId kernel{static_cast<std::uint32_t>(part.kernel)};
            step::Call call{.is_inline = true, .range = part.range, .is_wrapper = part.is_wrapper};
            for (std::size_t port = 0;
                 port <= lowering_.design.kernels[part.kernel].function->stack_port(); ++port)
                call.ports.push_back(
                    binding_for({Use::Kind::port, Lowering::port_of(kernel, port)}));
            for (const Use& use : main_.further_uses.at(part.kernel))
                call.ports.push_back(binding_for(use));
            const Handshakes& around = part.is_wrapper ? Handshakes() : handshakes_[kernel];
            steps_.insert(steps_.end(), around.before.begin(), around.before.end());
            steps_.push_back({std::move(call), kernel});
            steps_.insert(steps_.end(), around.after.begin(), around.after.end());
            for (const auto& [terminal, count] : part.releases) released_[terminal] += count;
        }
        steps_.push_back({step::EndIteration{}});
    }

    RingId ring_of(RegionId region, bool writes) {
        RingId& ring = rings_[region];
        if (!ring) ring = core_.program.rings.add({image_.regions[region].label, writes, {region}});
        return ring;
    }

    /// All of a buffer that has no region of its own.
    Binding whole(BufferId buffer) {
        RegionId& region = whole_buffers_[buffer];
        if (!region) {
            LabelId label = image_.buffers[buffer].label;
            if (image_.sets[image_.buffers[buffer].set].kind == BufferSet::Kind::system)
                label = image_.labels.add({image_.name(core_.kernels.front()) + "'s statics",
                                           image_.labels[label].where});
            region = image_.regions.add(
                {Region::Kind::data, label, buffer, 0, image_.buffers[buffer].bytes});
        }
        return {ring_of(region, false)};
    }

    Binding binding_for(const Use& use) {
        if (use.kind == Use::Kind::reservation)
            return whole(lowering_.reservations[use.terminal.node]);
        const KernelId first = core_.kernels.front();
        const Terminal terminal =
            use.kind == Use::Kind::port
                ? use.terminal
                : Lowering::port_of(first,
                                    lowering_.design.kernels[first.index].function->stack_port());
        const Port* port = lowering_.design.port(terminal);
        if (port != nullptr && !port->has_memory())
            return {.stream = lowering_.streams.at(terminal)};
        const PortMemory& memory = lowering_.memories.at(terminal);
        const BufferSet& set = image_.sets[memory.set];
        if (use.kind == Use::Kind::system ||
            (set.kind == BufferSet::Kind::rtp && use.ahead >= memory.regions.size()))
            return whole(set.buffers.back());
        const std::size_t half = (released_[terminal] + use.ahead) % memory.regions.size();
        const bool writes = port != nullptr && port->is_output;
        Binding binding{ring_of(memory.regions[half], writes)};
        const auto locks = lowering_.locks.find(memory.set);
        if (locks == lowering_.locks.end() || !main_.locked_halves.contains(terminal))
            return binding;
        const auto of_half = [&](const LockUse& all) {
            return LockUse{{all.locks[half % all.locks.size()]}, all.value, binding.ring};
        };
        const Handshake& handshake = writes ? locks->second.writer : locks->second.reader;
        binding.acquire = of_half(handshake.acquire);
        binding.release = of_half(handshake.release);
        return binding;
    }

    Lowering& lowering_;
    Image& image_;
    const CompiledMain& main_;
    Core& core_;
    std::vector<Step>& steps_;
    std::map<KernelId, Handshakes> handshakes_;  // For the ports whose locks the code leaves alone.
    std::map<Terminal, std::uint64_t> released_;
    std::map<RegionId, RingId> rings_;
    std::map<BufferId, RegionId> whole_buffers_;
};

}  // namespace

void write_compiled_program(Lowering& lowering, const CompiledMain& main, Core& core) {
    CompiledProgram(lowering, main, core).write();
}

}  // namespace aiestall
