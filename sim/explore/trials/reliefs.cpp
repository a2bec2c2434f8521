#include "sim/explore/trials/reliefs.h"

#include "models/base/random.h"

namespace aiestall {
namespace {

// Whoever is this near to the bottleneck would only take its place.
constexpr double kAsBusy = 0.97;

/// Gives `kernels` changed copies of their functions, which others may share.
template <class Change>
void change_functions(Image& image, const std::vector<KernelId>& kernels, const Change& change) {
    std::map<FunctionId, FunctionId> copies;
    for (const KernelId kernel : kernels) {
        FunctionId& own = image.kernels[kernel].function;
        FunctionId& copy = copies[own];
        if (!copy) {
            Function function = image.functions[own];
            function.disassembly.clear();
            change(function);
            copy = image.functions.add(std::move(function));
        }
        own = copy;
    }
}

bool meets_others(const Instruction& instruction) {
    return !instruction.stream_ops.empty() || instruction.acquires || instruction.releases;
}

/// Keeps what others see of it, and a cycle where each call starts.
void drop_work(Function& function, const std::set<std::uint32_t>& starts) {
    struct OpenLoop {
        Instruction* loop;
        bool meets_others = false;
    };
    std::vector<OpenLoop> loops;
    for (std::uint32_t index = 0; index < function.code.size(); ++index) {
        Instruction& instruction = function.code[index];
        instruction.pointer_ops.clear();
        if (meets_others(instruction)) {
            for (OpenLoop& open : loops) open.meets_others = true;
        } else if (instruction.kind == Instruction::Kind::loop) {
            loops.push_back({&instruction});
        } else if (instruction.kind == Instruction::Kind::end_loop) {
            if (!loops.back().meets_others) loops.back().loop->count = 1;
            loops.pop_back();
        } else if (instruction.kind != Instruction::Kind::every) {
            instruction.kind =
                starts.contains(index) ? Instruction::Kind::bundle : Instruction::Kind::moves;
        }
    }
}

void ease_cores(Image& image, const std::set<CoreId>& cores) {
    std::vector<KernelId> kernels;
    std::set<std::uint32_t> starts;
    for (const CoreId id : cores) {
        std::ranges::copy(image.cores[id].kernels, std::back_inserter(kernels));
        for (const Step& step : image.cores[id].program.steps) {
            if (const auto* call = std::get_if<step::Call>(&step.action))
                starts.insert(call->range.first);
        }
    }
    change_functions(image, kernels, [&](Function& function) { drop_work(function, starts); });
}

void ease_ddr(Image& image) {
    constexpr unsigned kTimes = 4;
    NocShape& noc = image.device.noc;
    noc.clock.hertz *= kTimes;
    for (unsigned* delay : {&noc.request_ns, &noc.read_return_ns, &noc.write_return_ns})
        *delay /= kTimes;
    for (Controller& controller : image.device.controllers)
        controller.memory.tck_ps = divide_up(controller.memory.tck_ps, kTimes);
}

void ease_hosts(Image& image) {
    for (Host& host : image.hosts) {
        for (Step& step : host.program.steps) {
            auto* delay = std::get_if<step::Delay>(&step.action);
            if (delay != nullptr && !delay->is_pause) delay->cycles = 1;
        }
    }
}

}  // namespace

void end_conflicts(Image& image, const std::vector<KernelId>& kernels) {
    change_functions(image, kernels, [](Function& function) {
        for (Instruction& instruction : function.code) instruction.pointer_ops.clear();
    });
}

void end_guessed_conflicts(Image& image) {
    std::vector<KernelId> assumed;
    for (const KernelId id : image.kernels.ids()) {
        if (image.kernels[id].is_assumed) assumed.push_back(id);
    }
    end_conflicts(image, assumed);
}

void halve_call_overhead(Image& image) {
    for (unsigned* cycles : {&image.device.call_cycles, &image.device.lock_cycles})
        *cycles = divide_up(*cycles, 2U);
}

void join_runs(Image& image, const std::vector<IoPortId>& ports) {
    const auto join = [](Task& task) {
        for (Descriptor& descriptor : task.chain)
            descriptor.dimensions = {{static_cast<std::uint32_t>(descriptor.words()), 1}};
    };
    for (const IoPortId id : ports) std::ranges::for_each(image.io_ports[id].tasks, join);
    for (Host& host : image.hosts) {
        for (Step& step : host.program.steps) {
            auto* queue = std::get_if<step::QueueTask>(&step.action);
            if (queue != nullptr && std::ranges::count(ports, queue->channel.io()) > 0)
                join(queue->task);
        }
    }
}

void move_ddr_ranges(Image& image, std::uint64_t layout) {
    constexpr DdrAddress kStretch = DdrAddress{1} << 22U;
    std::uint64_t random = layout;
    for (const IoPortId id : image.ddr_ports()) {
        DdrTraffic& traffic = image.io_ports[id].ddr;
        if (!traffic.is_address_open) continue;
        if (traffic.page_seed != 0) {
            traffic.page_seed += 1 + layout;
        } else if (image.io_ports[id].kind != IoKind::shim_dma) {
            const DdrAddress start =
                (divide_up(traffic.address, kStretch) + 2 * traffic.rank) * kStretch;
            const DdrAddress moved =
                start + next_random(random) % (kStretch / kPageBytes) * kPageBytes;
            if (moved + traffic.span <=
                image.device.controllers[traffic.controllers.front()].memory.capacity())
                traffic.address = moved;
        }
    }
}

Easing::Easing(const Bottleneck& bottleneck, const WaitGraph& waits)
    : kind_(kind_of(bottleneck, waits)) {
    if (kind_ == LimitKind::stream) add_streams(bottleneck, waits);
    if (kind_ != LimitKind::core) return;
    for (const CoreId id : waits.image.cores.ids()) {
        if (waits.busy_cycles(AgentId::of(id)) >= kAsBusy * bottleneck.busy_cycles)
            cores_.insert(id);
    }
}

void Easing::add_streams(const Bottleneck& bottleneck, const WaitGraph& waits) {
    const Image& image = waits.image;
    const auto is_as_busy = [&](AgentId agent) {
        return waits.busy_cycles(agent) >= kAsBusy * kAsBusy * bottleneck.busy_cycles;
    };
    if (bottleneck.stream) flows_.insert(bottleneck.stream);
    for (const ChannelId id : image.channels.ids()) {
        if (is_as_busy(AgentId::of(id))) flows_.insert(image.links[image.channels[id].link].flow);
    }
    for (const IoPortId id : image.io_ports.ids()) {
        const IoPort& port = image.io_ports[id];
        const bool is_on_flow = port.link && flows_.contains(image.links[port.link].flow);
        if (!is_on_flow && !is_as_busy(AgentId::of(id))) continue;
        ports_.insert(id);
        if (port.link) flows_.insert(image.links[port.link].flow);
    }
    // Packets share their links, and each link goes by only one of their flows.
    const auto has_packets = [&](FlowId id) { return image.flows[id].packet_id.has_value(); };
    const bool eases_packets = std::ranges::any_of(flows_, has_packets);
    for (const FlowId id : image.flows.ids()) {
        if (eases_packets && has_packets(id)) flows_.insert(id);
    }
}

void Easing::ease_streams(Image& image) const {
    Device& device = image.device;
    // A DMA can then keep up with a wider link, and is still held to the rate of any other.
    device.stream_bits =
        std::min(2 * device.stream_bits, 8 * device.compute_tile.memory.bank_width);
    for (Link& link : image.links) {
        if (!flows_.contains(link.flow)) continue;
        link.words_per_cycle *= 2;
        link.depth *= 2;
    }
    for (const IoPortId id : ports_) {
        IoPort& port = image.io_ports[id];
        if (port.kind == IoKind::plio && 2 * port.clock.hertz > device.clock.hertz && port.supply) {
            port.clock = device.clock;
        } else if (port.kind == IoKind::ddr_master || 2 * port.clock.hertz <= device.clock.hertz) {
            port.clock.hertz *= 2;
        } else {
            port.beat_words *= 2;
        }
    }
}

void Easing::apply(Image& image) const {
    switch (kind_) {
    case LimitKind::core: return ease_cores(image, cores_);
    case LimitKind::stream: return ease_streams(image);
    case LimitKind::ddr: return ease_ddr(image);
    case LimitKind::host: return ease_hosts(image);
    }
}

bool Easing::covers(const Bottleneck& other, const WaitGraph& waits) const {
    if (kind_of(other, waits) != kind_) return false;
    if (kind_ == LimitKind::core) return cores_.contains(other.culprit.agent.core());
    return kind_ != LimitKind::stream || flows_.contains(other.stream) ||
           ports_.contains(other.culprit.agent.io());
}

std::size_t Easing::equals() const {
    return std::max({cores_.size(), flows_.size(), std::size_t{1}}) - 1;
}

}  // namespace aiestall
