#include "sim/input/graph/volumes.h"

#include <algorithm>

#include "sim/kernel/language/operation_count.h"

namespace aiestall {
namespace {

Words product(std::uint64_t one, std::uint64_t other) {
    return static_cast<Words>(std::min(Wide{one} * other, Wide{INT64_MAX}));
}

std::optional<Words> lower(std::optional<Words> one, std::optional<Words> other) {
    return one && other ? std::min(one, other) : std::max(one, other);
}

Words words_of_code(const CompiledMain& main, Terminal terminal, std::uint64_t iterations) {
    Wide words = 0;
    for (std::size_t number = 0;
         number < std::min<std::uint64_t>(main.iterations.size(), iterations); ++number) {
        const std::uint64_t times =
            number < main.first_repeated
                ? 1
                : divide_up<std::uint64_t>(iterations - number, main.period());
        for (const CompiledMain::Part& part : main.iterations[number]) {
            if (const auto own = part.words.find(terminal); own != part.words.end())
                words += product(times, own->second);
        }
    }
    return static_cast<Words>(std::min(words, Wide{INT64_MAX}));
}

}  // namespace

Volumes::Volumes(const Design& design, std::uint64_t iterations)
    : design_(design), iterations_(iterations) {
    for (const Net& net : design.nets) {
        source_of_[net.to] = net.from;
        sinks_of_[net.from].push_back(net.to);
    }
}

Words Volumes::of_kernel_port(Terminal terminal) const {
    const KernelNode& kernel = design_.kernels[terminal.node];
    const Port& port = *design_.port(terminal);
    const std::uint64_t calls = iterations_ * kernel.repeat;
    const Words half = port.bytes / kWordBytes;
    if (kernel.is_idle) return 0;
    if (const auto main = design_.compiled_mains.find(kernel.tile);
        main != design_.compiled_mains.end()) {
        if (port.has_memory() && !main->second->locked_halves.contains(terminal))
            return product(calls, half);
        return words_of_code(*main->second, terminal, iterations_);
    }
    if (port.has_memory() && !port.async) return product(calls, half);
    return sum_over_calls(
        kernel.function->body, calls, [&](const Instruction& instruction) -> Words {
            for (const StreamOp& op : instruction.stream_ops) {
                if (op.port == terminal.port) return op.words;
            }
            return (port.is_output ? instruction.releases : instruction.acquires) == terminal.port
                       ? half
                       : 0;
        });
}

Words Volumes::given_by(Terminal source) const {
    if (source.kind == Terminal::Kind::kernel) return of_kernel_port(source);
    if (source.kind == Terminal::Kind::shared) {
        const Limit halves =
            lower(halves_supplied(source.node, {}), halves_demanded(source.node, {}));
        return *words_in(halves.value_or(iterations_), source);
    }
    if (const Limit words = lower(supply(source, {}), demand(source, {}))) return *words;
    Limit words;
    for (const Terminal sink : sinks_of_.at(source)) {
        if (sink.kind == Terminal::Kind::shared) words = lower(words, words_in(iterations_, sink));
    }
    return words.value_or(0);
}

Volumes::Limit Volumes::words_in(Limit halves, Terminal port) const {
    if (!halves) return {};
    return product(*halves, design_.shared_buffers[port.node].ports[port.port].words());
}

Volumes::Limit Volumes::supply(Terminal source, Visited visited) const {
    if (source.kind == Terminal::Kind::kernel) return of_kernel_port(source);
    if (source.kind == Terminal::Kind::shared)
        return words_in(halves_supplied(source.node, std::move(visited)), source);
    const auto& runs = design_.ios[source.node].supply;
    if (!runs) return {};
    Wide words = 0;
    for (const BeatRun& run : *runs) words += Wide{run.beats} * run.words;
    return static_cast<Words>(words * iterations_ / design_.iterations);
}

Volumes::Limit Volumes::demand(Terminal source, const Visited& visited) const {
    Limit most;
    for (const Terminal sink : sinks_of_.at(source)) {
        if (sink.kind == Terminal::Kind::kernel) most = std::max<Limit>(most, of_kernel_port(sink));
        if (sink.kind == Terminal::Kind::shared)
            most = std::max(most, words_in(halves_demanded(sink.node, visited), sink));
    }
    return most;
}

Volumes::Limit Volumes::halves_supplied(std::size_t shared, Visited visited) const {
    if (!visited.insert(shared).second) return {};
    Limit halves;
    const std::vector<SharedPort>& ports = design_.shared_buffers[shared].ports;
    for (std::size_t index = 0; index < ports.size(); ++index) {
        if (ports[index].reads) continue;
        const Limit words =
            supply(source_of_.at({Terminal::Kind::shared, shared, static_cast<PortIndex>(index)}),
                   visited);
        if (words) halves = lower(halves, *words / ports[index].words());
    }
    return halves;
}

Volumes::Limit Volumes::halves_demanded(std::size_t shared, Visited visited) const {
    if (!visited.insert(shared).second) return {};
    Limit halves;
    const std::vector<SharedPort>& ports = design_.shared_buffers[shared].ports;
    for (std::size_t index = 0; index < ports.size(); ++index) {
        if (!ports[index].reads) continue;
        const Limit words =
            demand({Terminal::Kind::shared, shared, static_cast<PortIndex>(index)}, visited);
        if (words) halves = std::max<Limit>(halves, divide_up(*words, ports[index].words()));
    }
    return halves;
}

}  // namespace aiestall
