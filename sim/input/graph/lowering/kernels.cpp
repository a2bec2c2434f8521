#include <set>

#include "sim/input/graph/lowering/lowering.h"

namespace aiestall {
namespace {

/// Each kernel after those that feed it. The order of declaration settles ties, and breaks cycles.
std::vector<std::size_t> dataflow_order(const Design& design) {
    const std::size_t count = design.kernels.size();
    std::vector<std::vector<std::size_t>> fed(count);
    std::vector<std::size_t> missing(count);
    for (const Net& net : design.nets) {
        if (design.port(net.from) == nullptr || design.port(net.to) == nullptr) continue;
        if (net.from.node == net.to.node) continue;
        fed[net.from.node].push_back(net.to.node);
        ++missing[net.to.node];
    }
    std::set<std::pair<bool, std::size_t>> waiting;
    for (std::size_t node = 0; node < count; ++node) waiting.emplace(missing[node] > 0, node);
    std::vector<std::size_t> order;
    while (!waiting.empty()) {
        order.push_back(waiting.extract(waiting.begin()).value().second);
        for (const std::size_t next : fed[order.back()]) {
            if (--missing[next] == 0 && waiting.erase({true, next}) > 0)
                waiting.emplace(false, next);
        }
    }
    return order;
}

}  // namespace

void lower_kernels(Lowering& lowering) {
    const Design& design = lowering.design;
    Image& image = lowering.image;
    std::map<const KernelFunction*, FunctionId> functions;
    std::map<Tile, CoreId> cores;
    for (const KernelNode& node : design.kernels) {
        FunctionId& function = functions[node.function.get()];
        if (!function) {
            function = image.functions.add(node.function->body);
            image.functions[function].port_names = names_of(node.function->ports);
        }
        CoreId& core = cores[node.tile];
        if (!core) core = image.cores.add({node.tile});
        const KernelId id = image.kernels.add({lowering.add_label(node.name, node.where), function,
                                               core, 0, node.function->is_assumed && !node.is_idle,
                                               node.profiled, node.is_idle});
        for (std::size_t port = 0; port <= node.function->stack_port(); ++port) {
            const Terminal terminal = Lowering::port_of(id, port);
            const std::string name = design.name(terminal);
            lowering.labels[terminal] =
                image.labels.add({name, node.where, node.name, name.substr(node.name.size() + 1)});
        }
    }
    for (const std::size_t node : dataflow_order(design)) {
        const KernelId id{static_cast<std::uint32_t>(node)};
        std::vector<KernelId>& turns = image.cores[image.kernels[id].core].kernels;
        image.kernels[id].turn = static_cast<unsigned>(turns.size());
        turns.push_back(id);
    }
}

}  // namespace aiestall
