#include <algorithm>

#include "sim/input/common/entries.h"
#include "sim/input/common/fields.h"
#include "sim/input/common/keywords.h"
#include "sim/input/common/locations.h"
#include "sim/input/graph/yaml/buffer_ports.h"
#include "sim/input/graph/yaml/ddr_io.h"
#include "sim/input/graph/yaml/sections.h"

namespace aiestall {
namespace {

void refuse_taken_name(const Entry& entry, const Design& design) {
    if (std::ranges::count(design.kernels, entry.name, &KernelNode::name) +
            std::ranges::count(design.ios, entry.name, &IoNode::name) +
            std::ranges::count(design.shared_buffers, entry.name, &SharedNode::name) >
        0)
        throw InputError(
            entry.node.key_where,
            fmt::format("the name '{}' is repeated: a kernel, an io or a buffer has it",
                        entry.name),
            "choose another");
}

void read_external(const Entry& entry, const Reading& reading) {
    // A shim's descriptor has three dimensions, and a fourth that repeats them (AM020).
    constexpr unsigned kShimDimensions = 4;
    constexpr unsigned kShimDescriptors = 16;
    Design& design = reading.design;
    refuse_taken_name(entry, design);
    if (design.device.memory_tile_rows == 0)
        throw InputError(
            entry.node.key_where,
            fmt::format("{} has no external buffers, which came with AIE-ML", design.device.name),
            "use a GMIO, or a device such as vek280");
    Fields fields(entry.node, "an external buffer", keywords::kExternalBuffer, entry.scope,
                  reading.diagnostics);
    const Node* ports = fields.require("ports", "{r: {kind: read}}");
    TiledBuffer shape = read_buffer_shape(entry, fields, std::int64_t{1} << 31);
    shape.most_dimensions = kShimDimensions;
    shape.most_descriptors = kShimDescriptors;
    const IoNode model = read_external_port(fields, entry, design.device, reading.diagnostics);
    const std::vector<SharedPort> declared =
        read_buffer_ports(ports, shape, entry.scope, reading.diagnostics);
    fields.abandon_if_faulty();
    if (declared.empty())
        throw InputError(ports->where, fmt::format("'{}' has no port", entry.name),
                         "add one, as in r: {kind: read}");
    ExternalNode external{entry.name, entry.node.key_where, shape.bytes};
    for (const SharedPort& port : declared) {
        external.ports.push_back(design.ios.size());
        IoNode& io = design.ios.emplace_back(model);
        io.name = entry.name + '.' + port.name;
        io.where = port.where;
        io.is_input = port.reads;
        io.ddr.writes = !port.reads;
        io.ddr.span = shape.bytes;
        io.transfers = port.transfers;
    }
    design.external_buffers.push_back(std::move(external));
}

void read_shared(const Entry& entry, const Reading& reading) {
    Design& design = reading.design;
    const Device& device = design.device;
    refuse_taken_name(entry, design);
    SharedNode shared{entry.name, entry.node.key_where};
    Fields fields(entry.node, "a shared buffer", keywords::kSharedBuffer, entry.scope,
                  reading.diagnostics);
    const Node* ports = fields.require("ports", "{w: {kind: write}, r: {kind: read}}");
    shared.is_open = fields.find("memory_tile") == nullptr;
    if (shared.is_open && device.memory_tile_rows == 0)
        throw InputError(shared.where, fmt::format("{} has no memory tiles", device.name),
                         "use a device with AIE-ML, such as vek280");
    shared.tile = fields
                      .read("memory_tile",
                            [&](const Node& node, const Scope& scope) {
                                return read_memory_tile(node, scope, device);
                            })
                      .value_or(Tile{kOpenColumn, 0, Tile::Kind::memory});
    shared.depth = fields.integer("depth", {1, 32}).value_or(1);
    TiledBuffer shape = read_buffer_shape(entry, fields, 1 << 24);
    shape.most_dimensions = device.memory_tile_dimensions;
    shape.most_descriptors = device.memory_tile.dma_descriptors;
    shape.can_pad = true;
    shared.bytes = static_cast<Bytes>(shape.bytes);
    shared.ports = read_buffer_ports(ports, shape, entry.scope, reading.diagnostics);
    fields.abandon_if_faulty();

    const auto readers = std::ranges::count(shared.ports, true, &SharedPort::reads);
    const auto writers = std::ssize(shared.ports) - readers;
    const unsigned channels = design.device.memory_tile.dma_channels;
    if (std::min(readers, writers) == 0 || std::max(readers, writers) > channels) {
        throw InputError(ports->where,
                         fmt::format("'{}' has {} and {}", shared.name,
                                     counted(writers, "write port"), counted(readers, "read port")),
                         fmt::format("it needs one of each, and a memory tile has {} each way",
                                     counted(channels, "DMA channel")));
    }
    design.shared_buffers.push_back(std::move(shared));
}

}  // namespace

std::vector<std::string> read_shared_buffers(const Reading& reading) {
    return read_entries(reading.root.find("shared_buffers"), false, reading.scope,
                        reading.diagnostics,
                        [&](const Entry& entry) { read_shared(entry, reading); });
}

std::vector<std::string> read_external_buffers(const Reading& reading) {
    return read_entries(reading.root.find("external_buffers"), false, reading.scope,
                        reading.diagnostics,
                        [&](const Entry& entry) { read_external(entry, reading); });
}

}  // namespace aiestall
