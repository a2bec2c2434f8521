#include "sim/input/common/entries.h"
#include "sim/input/common/fields.h"
#include "sim/input/common/keywords.h"
#include "sim/input/common/locations.h"
#include "sim/input/graph/yaml/sections.h"

namespace aiestall {
namespace {

void check_placeable(const Design& design, Terminal terminal, const Entry& entry) {
    const Location& where = entry.node.key_where;
    if (terminal.kind == Terminal::Kind::io) {
        throw InputError(where,
                         fmt::format("'{}' is an io, and has no memory to place", entry.name),
                         "set its 'column', or place the kernel's port");
    }
    const Port* port = design.port(terminal);
    const bool is_channel = terminal.kind == Terminal::Kind::shared &&
                            terminal.port < design.shared_buffers[terminal.node].ports.size();
    if (is_channel || (port != nullptr && !port->has_memory())) {
        throw InputError(where, fmt::format("'{}' has no memory of its own to place", entry.name),
                         is_channel ? "place " + design.shared_buffers[terminal.node].name
                                    : "a net's DMA FIFO is placed as NET.fifo");
    }
    if (port != nullptr && port->kind == Port::Kind::variable) {
        throw InputError(where,
                         fmt::format("'{}' is a static, and lies in system memory", entry.name),
                         fmt::format("place {}.system, or make the port a 'table'",
                                     design.kernels[terminal.node].name));
    }
}

std::vector<RequestedPlace> read_requested_places(const Entry& entry, const Reading& reading,
                                                  std::optional<Tile> own_tile) {
    const Design& design = reading.design;
    std::vector<RequestedPlace> requests;

    const Node* listed = &entry.node;
    if (!entry.node.is_list()) {
        Fields fields(entry.node, "a location", keywords::kPlacement, entry.scope,
                      reading.diagnostics);
        listed = fields.find("at");
        if (listed == nullptr) {
            requests.push_back(
                read_requested_place(fields, entry.node.where, design.device, own_tile));
        } else if (std::ranges::any_of(keywords::kLocation,
                                       [&](const std::string& key) { return fields.find(key); })) {
            throw InputError(entry.node.where, "'at' stands beside another location",
                             "put 'tile', 'bank' and 'address' inside its list");
        }
    }
    bool good = true;
    for (const Node& item : items_of(listed)) {
        good &= reading.diagnostics.attempt([&] {
            Fields fields(item, "a location", keywords::kLocation, entry.scope,
                          reading.diagnostics);
            requests.push_back(read_requested_place(fields, item.where, design.device, own_tile));
        });
    }
    if (!good) throw InputError();
    if (requests.empty()) {
        throw InputError(entry.node.where, "this list of locations is empty",
                         "give one location, or one for each half; null removes a placement");
    }
    return requests;
}

/// `NET.fifo` places the DMA FIFO of every branch of a net, and `NET.fifo.RECEIVER` that of one.
bool read_fifo_placement(const Entry& entry, const Reading& reading) {
    if (entry.name.find(".fifo") == std::string::npos) return false;
    Design& design = reading.design;
    bool is_known = false;
    bool is_used = false;
    for (Net& net : design.nets) {
        const auto [of_all, of_one] = design.fifo_names(net);
        const bool names_all = entry.name == of_all;
        if (!names_all && entry.name != of_one) continue;
        const Port* port = design.port(net.to);
        if (names_all && port != nullptr && design.name(net.to) == entry.name && port->has_memory())
            return false;
        is_known = true;
        is_used = is_used || design.has_dma_fifo(net);
        const std::vector<RequestedPlace> requests = read_requested_places(entry, reading, {});
        if (requests.size() > 1)
            throw InputError(entry.node.where, "a DMA FIFO is one buffer", "give one location");
        if (!names_all || !net.fifo_place) net.fifo_place = requests.front();
    }
    if (is_known && !is_used) {
        reading.diagnostics.warn(entry.node.key_where, "unused_placement",
                                 fmt::format("there is no DMA FIFO '{}' to place", entry.name),
                                 fmt::format("a 'fifo_depth' under {} uses the switches' FIFOs",
                                             design.device.dma_fifo_threshold_words));
    }
    return is_known;
}

void read_placement(const Entry& entry, const Reading& reading, const Terminals& terminals) {
    if (read_fifo_placement(entry, reading)) return;
    Design& design = reading.design;
    const Terminal terminal = terminals.find(entry.name, entry.node.key_where);
    check_placeable(design, terminal, entry);
    const Tile owners{kOpenColumn, 0, design.tile_of(terminal).kind};
    std::vector<RequestedPlace> requests = read_requested_places(entry, reading, owners);
    for (RequestedPlace& request : requests) {
        if (request.tile == owners) request.tile.reset();
    }
    design.placements.push_back({terminal, entry.node.key_where, std::move(requests)});
}

}  // namespace

void read_placements(const Reading& reading, const Terminals& terminals) {
    read_entries(reading.root.find("place"), true, reading.scope, reading.diagnostics,
                 [&](const Entry& entry) { read_placement(entry, reading, terminals); });
}

}  // namespace aiestall
