#include "sim/input/graph/yaml/buffer_ports.h"

#include <fmt/format.h>

#include <bit>

#include "sim/input/common/keywords.h"
#include "sim/input/graph/yaml/tiling.h"
#include "sim/support/wording.h"

namespace aiestall {
namespace {

constexpr std::int64_t kMostInADimension = 1 << 30;

std::vector<Dimension> read_dimensions(const Node& node, const Scope& scope,
                                       const TiledBuffer& buffer) {
    const char* hint = "write [[count, stride], ...], outermost first, in 32-bit words";
    std::vector<Dimension> dimensions;
    for (const Node& pair : items_of(&node)) {
        if (!pair.is_list() || pair.children.size() != 2)
            throw InputError(pair.where, "a dimension is a count and a stride", hint);
        dimensions.push_back({static_cast<std::uint32_t>(
                                  read_integer(pair.children[0], scope, {1, kMostInADimension})),
                              static_cast<std::uint32_t>(
                                  read_integer(pair.children[1], scope, {0, kMostInADimension}))});
    }
    if (dimensions.empty() || dimensions.size() > buffer.most_dimensions)
        throw InputError(node.where,
                         fmt::format("a descriptor has 1 to {} dimensions, not {}",
                                     buffer.most_dimensions, dimensions.size()),
                         hint);
    return dimensions;
}

Descriptor read_descriptor(Fields& fields, const SharedPort& port, const TiledBuffer& buffer) {
    const auto size = static_cast<std::uint32_t>(buffer.bytes / kWordBytes);
    Descriptor transfer{.offset = fields.integer("offset", {0, size - 1}).value_or(0)};
    transfer.dimensions =
        fields
            .read("dims", [&](const Node& node,
                              const Scope& scope) { return read_dimensions(node, scope, buffer); })
            .value_or(std::vector<Dimension>{{size - transfer.offset, 1}});
    transfer.dimensions.insert(transfer.dimensions.begin(),
                               {fields.integer("repeat", {1, kMostInADimension}).value_or(1), 0});
    fields.abandon_if_faulty();
    std::uint64_t last = transfer.offset;
    double words = 1;
    for (const Dimension& dimension : transfer.dimensions) {
        last += std::uint64_t{dimension.count - 1} * dimension.stride;
        words *= dimension.count;
    }
    if (last >= size)
        throw InputError(fields.find("dims")->where,
                         fmt::format("port '{}' goes outside '{}': it reaches word {}, of {}",
                                     port.name, buffer.name, last, size),
                         "strides and 'offset' count 32-bit words, not bytes");
    if (words > 1e12)
        throw InputError(port.where, "this port would move over 10^12 words of each half",
                         "check its counts");
    return transfer;
}

SharedPort read_buffer_port(const Entry& entry, const TiledBuffer& buffer,
                            Diagnostics& diagnostics) {
    SharedPort port{entry.name, entry.node.key_where};
    port.reads = keywords::kSharedPortKinds[read_kind(
                     entry.node, "a port", keywords::kSharedPortKinds, entry.scope)] == "read";
    Fields fields(entry.node, "a shared buffer's port", keywords::kSharedPort, entry.scope,
                  diagnostics);
    const Node* tiling = fields.find("tiling");
    port.has_tiling = tiling != nullptr;
    if (!port.has_tiling) {
        port.transfers = {read_descriptor(fields, port, buffer)};
        return port;
    }
    for (const char* key : {"dims", "offset", "repeat"}) {
        if (const Node* other = fields.find(key))
            throw InputError(
                other->key_where, fmt::format("'{}' stands beside a 'tiling'", key),
                "a tiling has its own 'offset' and 'repetition'; give one or the other");
    }
    for (const Node& one : tiling->is_list() ? items_of(tiling) : std::span(tiling, 1))
        std::ranges::move(read_tiling(one, buffer, port.reads, entry.scope, diagnostics),
                          std::back_inserter(port.transfers));
    if (port.transfers.empty())
        throw InputError(tiling->where, "this list of tilings is empty",
                         "give one, or leave 'tiling' out");
    return port;
}

std::int64_t read_element_bytes(const Node& node, const Scope& scope) {
    constexpr std::int64_t kWidest = 16;
    const std::int64_t bytes = read_parameter(node, scope);
    if (bytes >= 1 && bytes <= kWidest && std::has_single_bit(static_cast<std::uint64_t>(bytes)))
        return bytes;
    throw InputError(node.where, fmt::format("no element has {} bytes", bytes),
                     "name a type, such as int16");
}

}  // namespace

TiledBuffer read_buffer_shape(const Entry& entry, Fields& fields, std::int64_t most_bytes) {
    TiledBuffer buffer{.name = entry.name,
                       .element_bytes = fields.read("type", read_element_bytes)};
    const Node* dimensions = fields.find("dimensions");
    const Node* size = dimensions != nullptr ? dimensions : fields.require("bytes", "4096");
    if (dimensions != nullptr) fields.require("type", "int16");
    buffer.bytes = fields.integer<std::uint64_t>("bytes", {kWordBytes, most_bytes}).value_or(0);
    fields.abandon_if_faulty();
    if (dimensions != nullptr) {
        if (buffer.bytes > 0)
            throw InputError(dimensions->key_where, "'dimensions' stands beside 'bytes'",
                             "give one of them");
        buffer.dimensions = read_extents(*dimensions, entry.scope, 1);
        buffer.bytes = *buffer.element_bytes;
        for (const std::int64_t extent : buffer.dimensions) {
            buffer.bytes *= extent;
            if (std::cmp_greater(buffer.bytes, most_bytes))
                throw InputError(dimensions->where,
                                 fmt::format("this buffer has over {} bytes", grouped(most_bytes)),
                                 "check its 'dimensions'");
        }
    }
    if (buffer.bytes % kWordBytes != 0)
        throw InputError(size->where,
                         fmt::format("a buffer of {} bytes is not whole words", buffer.bytes),
                         "make it a multiple of 4");
    return buffer;
}

std::vector<SharedPort> read_buffer_ports(const Node* ports, const TiledBuffer& buffer,
                                          const Scope& scope, Diagnostics& diagnostics) {
    std::vector<SharedPort> all;
    read_entries(ports, false, scope, diagnostics, [&](const Entry& port) {
        all.push_back(read_buffer_port(port, buffer, diagnostics));
    });
    return all;
}

}  // namespace aiestall
