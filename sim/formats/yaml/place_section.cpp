#include "sim/formats/yaml/entries.h"
#include "sim/formats/yaml/fields.h"
#include "sim/formats/yaml/keywords.h"
#include "sim/formats/yaml/sections.h"

namespace aiestall {
namespace {

Wish read_wish(Fields& fields, const Location& where, const Device& device, Tile own_tile) {
    const MemoryShape& memory = device.compute_tile.memory;
    Wish wish{.where = where};
    wish.tile = fields.tile("tile", device);
    wish.bank = fields.integer("bank", {0, memory.logical_banks() - 1});
    wish.address = fields.integer("address", {0, INT32_MAX});
    fields.abandon_if_faulty();
    if (!wish.tile && !wish.bank && !wish.address) {
        throw InputError(where, "this location is empty", "give 'tile', 'bank' or 'address'");
    }
    if (wish.bank && wish.address && memory.logical(*wish.address) != *wish.bank) {
        throw InputError(
            where, fmt::format("address {:#x} is not in bank {}", *wish.address, *wish.bank),
            "an address counts from the start of the tile's memory; give only one of them");
    }
    if (!wish.tile) wish.tile = own_tile;
    return wish;
}

void check_placeable(const Design& design, Terminal terminal, const Entry& entry) {
    const Location& where = entry.node.key_where;
    if (terminal.kind == Terminal::Kind::io) {
        throw InputError(where,
                         fmt::format("'{}' is an io, and has no memory to place", entry.name),
                         "set its 'column', or place the kernel's port");
    }
    const Port* port = design.port(terminal);
    if (port != nullptr && port->kind == Port::Kind::variable) {
        throw InputError(where,
                         fmt::format("'{}' is a static, and lies in system memory", entry.name),
                         fmt::format("place {}.system, or make the port a 'table'",
                                     design.kernels[terminal.node].name));
    }
}

void read_placement(const Entry& entry, const Reading& reading, const Terminals& terminals) {
    Design& design = reading.design;
    Placement placement{terminals.find(entry.name, entry.node.key_where), entry.node.key_where};
    check_placeable(design, placement.of, entry);
    const Tile own_tile = design.kernels[placement.of.node].tile;

    const Node* listed = &entry.node;
    if (!entry.node.is_list()) {
        Fields fields(entry.node, "a location", keywords::kPlacement, entry.scope,
                      reading.diagnostics);
        listed = fields.find("at");
        if (listed == nullptr) {
            placement.wishes.push_back(
                read_wish(fields, entry.node.where, design.device, own_tile));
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
            placement.wishes.push_back(read_wish(fields, item.where, design.device, own_tile));
        });
    }
    if (!good) return;
    if (placement.wishes.empty()) {
        throw InputError(entry.node.where, "this list of locations is empty",
                         "give one location, or one for each half; null removes a placement");
    }
    design.placements.push_back(std::move(placement));
}

}  // namespace

void read_placements(const Reading& reading, const Terminals& terminals) {
    read_entries(reading.root.find("place"), true, reading.scope, reading.diagnostics,
                 [&](const Entry& entry) { read_placement(entry, reading, terminals); });
}

}  // namespace aiestall
