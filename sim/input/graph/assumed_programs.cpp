#include "sim/input/graph/assumed_programs.h"

#include <algorithm>
#include <bit>
#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/strong_components.hpp>
#include <deque>
#include <numeric>

#include "sim/input/graph/volumes.h"
#include "sim/kernel/language/operation_count.h"
#include "sim/kernel/language/plain_pass.h"

namespace aiestall {
namespace {

constexpr Words kDefaultWords = 32;

/// Which kernels lie on a common cycle.
std::vector<std::size_t> cycles_of(const Design& design) {
    boost::adjacency_list<> graph(design.kernels.size());
    for (const Net& net : design.nets) {
        if (design.port(net.from) != nullptr && design.port(net.to) != nullptr)
            boost::add_edge(net.from.node, net.to.node, graph);
    }
    std::vector<std::size_t> component(design.kernels.size());
    boost::strong_components(graph, component.data());
    return component;
}

std::vector<std::vector<PortTraffic>> traffic_of(const Design& design) {
    const Volumes volumes(design, design.iterations);
    const auto is_guessed = [&](Terminal end) {
        return design.port(end) != nullptr && !design.port(end)->has_memory() &&
               design.kernels[end.node].function->is_assumed;
    };
    std::map<Terminal, std::vector<Terminal>> ends_by_source;
    for (const Net& net : design.nets)
        ends_by_source.try_emplace(net.from, std::vector{net.from}).first->second.push_back(net.to);
    std::vector<std::vector<PortTraffic>> traffic;
    traffic.reserve(design.kernels.size());
    for (const KernelNode& kernel : design.kernels)
        traffic.emplace_back(kernel.function->ports.size());
    const std::vector<std::size_t> cycle = cycles_of(design);
    for (const auto& [source, ends] : ends_by_source) {
        std::optional<Words> words;
        std::uint64_t repeats = 1;
        for (const Terminal end : ends) {
            if (is_guessed(end)) {
                repeats = std::min<std::uint64_t>(
                    std::lcm(repeats, design.kernels[end.node].repeat), 1'000'000);
            } else if (!words && design.port(end) != nullptr) {
                words = volumes.of_kernel_port(end);
            } else if (!words && end.kind == Terminal::Kind::shared) {
                words = design.shared_buffers[end.node].ports[end.port].words() * design.iterations;
            }
        }
        for (const Terminal end : ends) {
            if (design.port(end) == nullptr) continue;
            PortTraffic& moved = traffic[end.node][end.port];
            if (is_guessed(end))
                moved.words = words.value_or(static_cast<Words>(
                    std::min<Wide>(Wide{kDefaultWords} * repeats * design.iterations, INT64_MAX)));
            moved.is_feedback = end != source && design.port(source) != nullptr &&
                                cycle[source.node] == cycle[end.node];
        }
    }
    return traffic;
}

}  // namespace

void assume_programs(Design& design, Diagnostics& diagnostics) {
    if (std::ranges::none_of(design.kernels,
                             [](const KernelNode& kernel) { return kernel.function->is_assumed; }))
        return;
    const std::vector<std::vector<PortTraffic>> traffic = traffic_of(design);
    using Key = std::tuple<std::shared_ptr<const KernelFunction>, std::vector<PortTraffic>,
                           std::uint64_t, std::uint64_t>;
    std::map<Key, std::shared_ptr<const KernelFunction>> guesses;
    for (std::size_t node = 0; node < design.kernels.size(); ++node) {
        KernelNode& kernel = design.kernels[node];
        if (!kernel.function->is_assumed) continue;
        const auto guess = [&](std::uint64_t padding) {
            return std::make_shared<KernelFunction>(
                with_plain_pass(*kernel.function, design.device, traffic[node],
                                std::max<std::uint64_t>(design.calls(node), 1), padding));
        };
        std::shared_ptr<const KernelFunction>& known =
            guesses[{kernel.function, traffic[node], design.calls(node), kernel.length}];
        if (!known) {
            known = guess(0);
            const std::uint64_t cycles =
                sum_over_calls(known->body, 1, [](const Instruction& step) {
                    return step.kind == Instruction::Kind::idle ? step.count : 1;
                });
            if (kernel.length > cycles) known = guess(kernel.length - cycles);
            if (kernel.length > 0 && kernel.length < cycles) {
                diagnostics.warn(
                    kernel.where, "assumed",
                    fmt::format("a plain pass of '{}' takes {} cycles, more than its length of {}",
                                kernel.name, cycles, kernel.length),
                    "give it a program");
            }
        }
        kernel.function = known;
    }
}

}  // namespace aiestall
