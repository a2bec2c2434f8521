#include <fmt/format.h>

#include "sim/design/operation_count.h"
#include "sim/design/wording.h"
#include "sim/mapping/lowering/lowering.h"

namespace aiestall {
namespace {

/// What `terminal` gives or takes in the first `iterations`; nothing if it has no limit of its own.
std::optional<Words> words_of(const Design& design, Terminal terminal, std::uint64_t iterations) {
    if (terminal.kind == Terminal::Kind::io) {
        const auto& supply = design.ios[terminal.node].supply;
        if (!supply) return {};
        Wide words = 0;
        for (const BeatRun& run : *supply) words += Wide{run.beats} * run.words;
        return static_cast<Words>(words * iterations / design.iterations);
    }
    const KernelNode& kernel = design.kernels[terminal.node];
    const Port& port = *design.port(terminal);
    const std::uint64_t calls = iterations * kernel.repeat;
    const Words half = port.bytes / kWordBytes;
    if (!port.async) return static_cast<Words>(std::min(Wide{calls} * half, Wide{INT64_MAX}));
    return sum_over_calls(kernel.function->body, calls, [&](const Instruction& instruction) {
        return (port.is_output ? instruction.releases : instruction.acquires) == terminal.port
                   ? half
                   : 0;
    });
}

void warn_of_unequal_rates(const Design& design, const Net& net, Diagnostics& diagnostics) {
    const Port* from = design.port(net.from);
    const Port* to = design.port(net.to);
    if (from == nullptr || to == nullptr || from->kind == Port::Kind::rtp) return;
    const Words given = *words_of(design, net.from, design.iterations);
    const Words taken = *words_of(design, net.to, design.iterations);
    if (given == taken) return;
    diagnostics.warn(net.where, "rate_mismatch",
                     fmt::format("over the run '{}' gives {} to net '{}', but '{}' takes {}",
                                 design.name(net.from), counted(given, "word"), net.name,
                                 design.name(net.to), grouped(taken)),
                     "check the sizes, and each kernel's 'repeat'");
}

LockAction lock_of_half(const LockUse& use, std::size_t half) {
    return {use.locks[half % use.locks.size()], use.value};
}

AgentId add_channel(Lowering& lowering, LabelId net, Terminal terminal) {
    Image& image = lowering.image;
    const Port& port = *lowering.design.port(terminal);
    const PortMemory& memory = lowering.memories.at(terminal);
    const SetLocks& locks = lowering.locks.at(memory.set);
    const Handshake& handshake = port.is_output ? locks.reader : locks.writer;
    Task task;
    for (std::size_t half = 0; half < memory.regions.size(); ++half) {
        task.chain.push_back({memory.regions[half],
                              port.margin / kWordBytes,
                              {{port.bytes / kWordBytes, 1}},
                              lock_of_half(handshake.acquire, half),
                              lock_of_half(handshake.release, half)});
    }
    return AgentId::of(image.channels.add(
        {.label = net,
         .port = lowering.labels.at(terminal),
         .tile = image.buffers[image.sets[memory.set].buffers.front()].tile,
         .direction = port.is_output ? Channel::Direction::mm2s : Channel::Direction::s2mm,
         .tasks = {task},
         .needed_words = words_of(lowering.design, terminal, image.iterations)}));
}

Endpoint add_endpoint(Lowering& lowering, LabelId net, Terminal terminal, Terminal other_end) {
    if (terminal.kind == Terminal::Kind::kernel) return {add_channel(lowering, net, terminal)};
    Image& image = lowering.image;
    const PlioId id{static_cast<std::uint32_t>(terminal.node)};
    image.plios[id].needed_words = words_of(lowering.design, other_end, image.iterations);
    image.plios[id].middle_words =
        words_of(lowering.design, other_end, image.middle_iteration()).value_or(0);
    return {AgentId::of(id)};
}

void number_channels(Image& image) {
    std::map<std::pair<Tile, Channel::Direction>, unsigned> taken;
    for (Channel& channel : image.channels)
        channel.number = taken[{channel.tile, channel.direction}]++;
}

}  // namespace

void lower_flows(Lowering& lowering) {
    const Design& design = lowering.design;
    Image& image = lowering.image;
    for (const IoNode& io : design.ios) {
        image.plios.add({.label = lowering.add_label(io.name, io.where),
                         .is_input = io.is_input,
                         .column = io.column,
                         .beat_words = io.bits / 32,
                         .clock = io.clock,
                         .supply = io.supply});
    }
    for (const Net& net : design.nets) {
        warn_of_unequal_rates(design, net, lowering.diagnostics);
        const auto memory = lowering.memories.find(net.from);
        if (memory != lowering.memories.end() && !memory->second.has_dma) continue;
        const LabelId label = lowering.add_label(net.name, net.where);
        image.flows.add({label,
                         add_endpoint(lowering, label, net.from, net.to),
                         {add_endpoint(lowering, label, net.to, net.from)}});
    }
    number_channels(image);
}

}  // namespace aiestall
