#include <fmt/format.h>

#include "sim/input/graph/lowering/lowering.h"
#include "sim/support/wording.h"

namespace aiestall {
namespace {

AgentId channel_of(std::size_t io) { return AgentId::of(IoPortId{static_cast<std::uint32_t>(io)}); }

/// A thread of the host that starts shim transfers.
class TransferThread {
public:
    TransferThread(Lowering& lowering, const Location& where)
        : lowering_(lowering), label_(lowering.add_label("host", where)) {}

    void add(decltype(Step::action) action) {
        program_.steps.push_back({std::move(action), {}, label_});
    }
    void start(std::size_t io, std::vector<Descriptor> chain, std::uint64_t passes = 1) {
        for (Descriptor& descriptor : chain)
            descriptor.site = lowering_.image.io_ports[channel_of(io).io()].label;
        add(step::QueueTask{channel_of(io), {std::move(chain), passes}});
    }
    void await(const std::vector<std::size_t>& ios) {
        for (const std::size_t io : ios) add(step::AwaitTasks{channel_of(io)});
    }
    void finish(bool must_finish) {
        lowering_.image.hosts.add({label_, std::move(program_), must_finish});
    }

private:
    Lowering& lowering_;
    LabelId label_;
    MainProgram program_;
};

// A buffer that is also written is read when all its writers are through, and written again when
// all its readers are.
void lower_external_buffer(Lowering& lowering, const ExternalNode& buffer) {
    std::vector<std::size_t> writers;
    std::vector<std::size_t> readers;
    std::uint64_t passes = 0;
    for (const std::size_t io : buffer.ports) {
        const IoNode& node = lowering.design.ios[io];
        (node.is_input ? readers : writers).push_back(io);
        if (!node.is_input)
            passes = std::max(passes,
                              divide_up(*lowering.image.io_ports[channel_of(io).io()].needed_words,
                                        words_in(node.transfers)));
    }
    for (const std::size_t io : writers.empty() ? readers : writers) {
        const IoNode& node = lowering.design.ios[io];
        IoPort& port = lowering.image.io_ports[channel_of(io).io()];
        if (node.is_input) {
            if (*port.needed_words > 0)
                port.tasks = {
                    {node.transfers, divide_up(*port.needed_words, words_in(node.transfers))}};
        } else if (*port.needed_words != passes * words_in(node.transfers)) {
            lowering.diagnostics.error(
                node.where,
                fmt::format("over the run '{}' gets {}, but {} over its buffer take {}", node.name,
                            counted(*port.needed_words, "word"), counted(passes, "round"),
                            grouped(passes * words_in(node.transfers))),
                "check its tiling, and each kernel's 'repeat'");
        }
    }
    if (passes == 0) return;
    TransferThread thread(lowering, buffer.where);
    const std::uint64_t at_a_time = readers.empty() ? passes : 1;
    thread.add(step::Loop{passes / at_a_time});
    thread.await(readers);
    for (const std::size_t io : writers)
        thread.start(io, lowering.design.ios[io].transfers, at_a_time);
    thread.await(writers);
    for (const std::size_t io : readers) thread.start(io, lowering.design.ios[io].transfers);
    thread.add(step::EndLoop{});
    thread.finish(true);
}

// One thread starts a transfer on each output and then on each input, always on the same memory.
void lower_gmio_transfers(Lowering& lowering) {
    const Design& design = lowering.design;
    const std::uint64_t batch = lowering.image.ending.batch = design.host.iterations_per_transfer;
    std::vector<std::size_t> gmios;
    std::map<std::size_t, Words> words;  // In an iteration.
    std::size_t outputs = 0;
    for (std::size_t io = 0; io < design.ios.size(); ++io) {
        IoPort& port = lowering.image.io_ports[channel_of(io).io()];
        if (port.kind != IoKind::gmio || port.needed_words == Words{0}) continue;
        words[io] = divide_up(*port.needed_words, design.iterations);
        if ((!port.is_input && *port.needed_words % design.iterations != 0) ||
            Wide{words[io]} * batch > INT32_MAX)
            lowering.diagnostics.error(
                design.host.where,
                fmt::format("the host cannot cut the {} of '{}' into transfers",
                            counted(*port.needed_words, "word"), design.ios[io].name),
                "each iteration must move the same amount, and a transfer under 8 GB");
        port.kind = IoKind::shim_dma;
        port.ddr.span = words[io] * batch * kWordBytes;
        gmios.insert(
            port.is_input ? gmios.end() : gmios.begin() + static_cast<std::ptrdiff_t>(outputs++),
            io);
    }
    TransferThread thread(lowering, design.host.where);
    for (const auto& [times, iterations] :
         {std::pair(design.iterations / batch, batch),
          std::pair(std::uint64_t{1}, design.iterations % batch)}) {
        if (times == 0 || iterations == 0 || gmios.empty()) continue;
        thread.add(step::Loop{times});
        for (const std::size_t io : gmios) {
            if (*design.host.gmio_transfer_cycles > 0)
                thread.add(step::Delay{*design.host.gmio_transfer_cycles});
            thread.start(
                io, {{.dimensions = {{static_cast<std::uint32_t>(words[io] * iterations), 1}}}});
        }
        if (design.host.waits) thread.await(gmios);
        thread.add(step::EndLoop{});
    }
    gmios.resize(outputs);
    thread.await(gmios);
    thread.finish(outputs > 0);
}

}  // namespace

void lower_host_transfers(Lowering& lowering) {
    for (const ExternalNode& buffer : lowering.design.external_buffers)
        lower_external_buffer(lowering, buffer);
    if (lowering.design.host.gmio_transfer_cycles) lower_gmio_transfers(lowering);
}

}  // namespace aiestall
