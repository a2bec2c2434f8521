#include "sim/input/common/locations.h"

namespace aiestall {
namespace {

RequestedPlace read_memory_tile_bank(Fields& fields, const Location& where, const Device& device,
                                     std::optional<Tile> own_tile) {
    const bool has_more =
        std::ranges::any_of(std::array{"tile", "bank", "address", "offset"},
                            [&](const char* key) { return fields.find(key) != nullptr; });
    if (has_more || device.memory_tile_rows == 0 || device.tile_notation != nullptr ||
        (own_tile && own_tile->is_compute()))
        throw InputError(where,
                         "'memory_tile_bank' places a graph's shared buffer, and stands alone",
                         "give either that, or an 'address'");
    RequestedPlace requested{.tile = own_tile, .where = where};
    requested.bank = fields.integer("memory_tile_bank", {0, device.memory_tile.memory.banks - 1});
    fields.abandon_if_faulty();
    return requested;
}

}  // namespace

RequestedPlace read_requested_place(Fields& fields, const Location& where, const Device& device,
                                    std::optional<Tile> own_tile) {
    const MemoryShape& memory = device.compute_tile.memory;
    RequestedPlace requested{.where = where};
    const bool is_shared = own_tile && !own_tile->is_compute();
    if (is_shared && (fields.find("tile") != nullptr || fields.find("bank") != nullptr)) {
        throw InputError(where, "a shared buffer is placed by 'address' alone",
                         "its 'memory_tile' says where it is, and the banks there are interleaved");
    }
    if (fields.find("memory_tile_bank") != nullptr)
        return read_memory_tile_bank(fields, where, device, own_tile);
    requested.tile = fields.tile("tile", device);
    requested.bank = fields.integer("bank", {0, memory.logical_banks() - 1});
    requested.address = fields.integer("address", {0, INT32_MAX});
    const std::optional<Bytes> offset = fields.integer("offset", {0, 1 << 24});
    fields.abandon_if_faulty();
    if (offset && (!requested.bank || requested.address))
        throw InputError(where, "an 'offset' counts from the start of a 'bank'",
                         "give 'bank' and 'offset', or 'address' alone");
    if (offset)
        requested.address =
            *std::exchange(requested.bank, std::nullopt) * memory.logical_bank_bytes() + *offset;
    if (!requested.tile && !requested.bank && !requested.address) {
        throw InputError(where, "this location is empty", "give 'tile', 'bank' or 'address'");
    }
    if (requested.bank && requested.address &&
        memory.logical(*requested.address) != *requested.bank) {
        throw InputError(
            where,
            fmt::format("address {:#x} is not in bank {}", *requested.address, *requested.bank),
            "an address counts from the start of the tile's memory; give only one of them");
    }
    if (!requested.tile) requested.tile = own_tile;
    return requested;
}

Tile read_memory_tile(const Node& node, const Scope& scope, const Device& device) {
    Tile tile = read_coordinates(node, scope);
    tile.kind = Tile::Kind::memory;
    if (device.memory_tile_rows == 0) {
        throw InputError(node.where, fmt::format("{} has no memory tiles", device.name),
                         "use a device with AIE-ML, such as vek280");
    }
    if (device.has_core({tile.column, 0}) && tile.row >= 0 &&
        std::cmp_less(tile.row, device.memory_tile_rows))
        return tile;
    throw InputError(
        node.where, fmt::format("{} is off the array", tile_phrase(tile)),
        fmt::format("{} has them in columns 0 to {} and rows 0 to {}, counted from the shim",
                    device.name, device.columns - 1, device.memory_tile_rows - 1));
}

}  // namespace aiestall
