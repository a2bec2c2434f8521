#include <algorithm>

#include "sim/input/common/entries.h"
#include "sim/input/common/fields.h"
#include "sim/input/common/keywords.h"
#include "sim/input/common/locations.h"
#include "sim/input/graph/yaml/sections.h"

namespace aiestall {
namespace {

constexpr std::int64_t kMostWords = 1 << 24;

std::vector<Dimension> read_dimensions(const Node& node, const Scope& scope, const Device& device) {
    const char* hint = "write [[count, stride], ...], outermost first, in 32-bit words";
    std::vector<Dimension> dimensions;
    for (const Node& pair : items_of(&node)) {
        if (!pair.is_list() || pair.children.size() != 2)
            throw InputError(pair.where, "a dimension is a count and a stride", hint);
        dimensions.push_back(
            {static_cast<std::uint32_t>(read_integer(pair.children[0], scope, {1, kMostWords})),
             static_cast<std::uint32_t>(read_integer(pair.children[1], scope, {0, kMostWords}))});
    }
    if (dimensions.empty() || dimensions.size() > device.memory_tile_dimensions) {
        throw InputError(node.where,
                         fmt::format("a descriptor has 1 to {} dimensions, not {}",
                                     device.memory_tile_dimensions, dimensions.size()),
                         hint);
    }
    return dimensions;
}

SharedPort read_port(const Entry& entry, const SharedNode& shared, const Reading& reading) {
    SharedPort port{entry.name, entry.node.key_where};
    port.reads = keywords::kSharedPortKinds[read_kind(
                     entry.node, "a port", keywords::kSharedPortKinds, entry.scope)] == "read";
    Fields fields(entry.node, "a shared buffer's port", keywords::kSharedPort, entry.scope,
                  reading.diagnostics);
    const std::uint32_t size = shared.bytes / kWordBytes;
    port.offset = fields.integer("offset", {0, size - 1}).value_or(0);
    port.dimensions = fields
                          .read("dims",
                                [&](const Node& node, const Scope& scope) {
                                    return read_dimensions(node, scope, reading.design.device);
                                })
                          .value_or(std::vector<Dimension>{{size - port.offset, 1}});
    port.dimensions.insert(port.dimensions.begin(),
                           {fields.integer("repeat", {1, kMostWords}).value_or(1), 0});
    fields.abandon_if_faulty();
    std::uint64_t last = port.offset;
    double words = 1;
    for (const Dimension& dimension : port.dimensions) {
        last += std::uint64_t{dimension.count - 1} * dimension.stride;
        words *= dimension.count;
    }
    if (last >= size) {
        throw InputError(fields.find("dims")->where,
                         fmt::format("port '{}' goes outside '{}': it reaches word {}, of {}",
                                     port.name, shared.name, last, size),
                         "strides and 'offset' count 32-bit words, not bytes");
    }
    if (words > 1e12)
        throw InputError(port.where, "this port would move over 10^12 words of each half",
                         "check its counts");
    return port;
}

void read_shared(const Entry& entry, const Reading& reading) {
    Design& design = reading.design;
    SharedNode shared{entry.name, entry.node.key_where};
    if (std::ranges::count(design.kernels, shared.name, &KernelNode::name) +
            std::ranges::count(design.ios, shared.name, &IoNode::name) >
        0) {
        throw InputError(
            shared.where,
            fmt::format("the name '{}' is repeated: a kernel or an io has it", shared.name),
            "choose another");
    }
    Fields fields(entry.node, "a shared buffer", keywords::kSharedBuffer, entry.scope,
                  reading.diagnostics);
    fields.require("memory_tile", "[0, 0]");
    const Node* bytes = fields.require("bytes", "4096");
    const Node* ports = fields.require("ports", "{w: {kind: write}, r: {kind: read}}");
    shared.tile = fields
                      .read("memory_tile",
                            [&](const Node& node, const Scope& scope) {
                                return read_memory_tile(node, scope, design.device);
                            })
                      .value_or(Tile{});
    shared.bytes = fields.integer("bytes", {kWordBytes, kMostWords}).value_or(0);
    shared.depth = fields.integer("depth", {1, 32}).value_or(1);
    fields.abandon_if_faulty();
    if (shared.bytes % kWordBytes != 0) {
        throw InputError(bytes->where,
                         fmt::format("a buffer of {} bytes is not whole words", shared.bytes),
                         "make it a multiple of 4");
    }
    read_entries(ports, false, entry.scope, reading.diagnostics, [&](const Entry& port) {
        shared.ports.push_back(read_port(port, shared, reading));
    });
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

}  // namespace aiestall
