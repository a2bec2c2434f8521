#include <fmt/format.h>

#include <algorithm>

#include "sim/input/graph/lowering/lowering.h"
#include "sim/support/wording.h"

namespace aiestall {
namespace {

void check_port_counts(const Image& image, Diagnostics& diagnostics) {
    std::map<std::tuple<Tile, bool, bool>, std::vector<std::string>> users;
    for (const StreamPort& port : image.stream_ports) {
        const Tile tile = image.tile_of(port.kernel);
        std::vector<std::string>& names = users[{tile, port.is_cascade, port.is_output}];
        names.push_back(image.name(port.label));
        const unsigned capacity = port.is_cascade ? 1 : image.device.core_stream_ports;
        if (names.size() != capacity + 1) continue;
        diagnostics.add(
            {image.labels[port.label].where,
             fmt::format("too many {} {} in tile {}: a core of {} has {}, but there are {}",
                         port.is_output ? "output" : "input",
                         port.is_cascade ? "cascades" : "streams", tile_text(tile),
                         image.device.name, capacity, join(names)),
             "make one of them a buffer port, or move a kernel to a tile of its own",
             Severity::error, "ports"});
    }
}

void check_cascade(const Design& design, const Net& net, Diagnostics& diagnostics) {
    const Device& device = design.device;
    const KernelNode& from = design.kernels[net.from.node];
    const KernelNode& to = design.kernels[net.to.node];
    const std::vector<Tile> targets = device.cascade_targets(from.tile);
    if (std::ranges::count(targets, to.tile) > 0) return;
    std::vector<Tile> feeders;
    for (const Tile tile :
         {Tile{to.tile.column - 1, to.tile.row}, Tile{to.tile.column + 1, to.tile.row},
          Tile{to.tile.column, to.tile.row - 1}, Tile{to.tile.column, to.tile.row + 1}}) {
        if (device.has_core(tile) && std::ranges::count(device.cascade_targets(tile), to.tile) > 0)
            feeders.push_back(tile);
    }
    std::vector<std::string> moves;
    if (!targets.empty()) moves.push_back(fmt::format("'{}' to {}", to.name, either_tile(targets)));
    if (!feeders.empty())
        moves.push_back(fmt::format("'{}' to {}", from.name, either_tile(feeders)));
    diagnostics.add(
        {net.where,
         fmt::format("no cascade leads from '{}' in tile {} to '{}' in {}", from.name,
                     tile_text(from.tile), to.name, tile_text(to.tile)),
         fmt::format("move {}; on {} a cascade runs {}",
                     moves.empty() ? "both" : join(moves, ", or "), device.name,
                     device.cascade_path == CascadePath::snake
                         ? "east on even rows, west on odd ones, and north at a row's end"
                         : "east or south"),
         Severity::error, "unreachable"});
}

}  // namespace

void lower_stream_ports(Lowering& lowering) {
    const Design& design = lowering.design;
    for (const auto& [terminal, label] : lowering.labels) {
        const Port* port = design.port(terminal);
        if (port == nullptr || port->has_memory()) continue;
        lowering.streams[terminal] =
            lowering.image.stream_ports.add({label, Lowering::kernel_of(terminal), port->is_output,
                                             port->kind == Port::Kind::cascade});
    }
    check_port_counts(lowering.image, lowering.diagnostics);
    for (const Net& net : design.nets) {
        const Port* port = design.port(net.from);
        if (port != nullptr && port->kind == Port::Kind::cascade)
            check_cascade(design, net, lowering.diagnostics);
    }
}

}  // namespace aiestall
