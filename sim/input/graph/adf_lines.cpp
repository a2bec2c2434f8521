#include "sim/input/graph/adf_lines.h"

#include <fmt/ranges.h>

#include "sim/input/graph/adf_names.h"

namespace aiestall {
namespace {

/// The set of that name, and what ADF calls it there.
std::pair<const BufferSet*, std::string> set_named(const Image& image, const std::string& name) {
    for (const BufferSet& set : image.sets) {
        for (const SetName& own : set.names) {
            if (image.name(own.label) == name)
                return {&set, as_code(own.adf.empty() ? name : own.adf)};
        }
    }
    return {nullptr, as_code(name)};
}

std::string location_line(const Image& image, const edit::Place& place) {
    const auto [set, name] = set_named(image, place.memory);
    if (set == nullptr || place.places.empty())
        return fmt::format("// Remove the location constraint of {}.\n", name);
    if (set->kind == BufferSet::Kind::fifo)
        return fmt::format("// placement.adf.h has the location of {}.\n", name);
    std::vector<std::string> spots;
    for (const BufferId id : set->buffers) {
        const Buffer& buffer = image.buffers[id];
        spots.push_back(fmt::format("address({}, {}, {:#x})", buffer.tile.column, buffer.tile.row,
                                    buffer.address));
    }
    return fmt::format(
        "{}({}) = {};\n", location_function(set->kind), name,
        spots.size() == 1 ? spots.front() : fmt::format("{{{}}}", fmt::join(spots, ", ")));
}

std::string depth_lines(const edit::Depths& depths) {
    std::string lines;
    for (const auto& [receiver, words] : depths.by_queue) {
        const std::string net = as_code(depths.connection);
        lines += words == 0 ? fmt::format("// No fifo_depth({}) on the connection to {}.\n", net,
                                          as_code(receiver))
                            : fmt::format("fifo_depth({}) = {};  // On the connection to {}.\n",
                                          net, words, as_code(receiver));
    }
    return lines;
}

std::string port_line(const edit::Port& port) {
    std::vector<std::string> parts;
    if (port.bits) parts.push_back(fmt::format("plio_{}_bits", *port.bits));
    if (port.megahertz) parts.push_back(fmt::format("{} MHz", *port.megahertz));
    if (port.burst) parts.push_back(fmt::format("a burst length of {}", *port.burst));
    if (port.outstanding) parts.push_back(fmt::format("{} outstanding bursts", *port.outstanding));
    if (port.address) parts.push_back(fmt::format("its data at {:#x}", *port.address));
    for (const std::string& controller : port.controllers)
        parts.push_back("its data in " + as_code(controller));
    if (port.column) parts.push_back(fmt::format("the location shim({})", *port.column));
    if (port.opens_column) parts.emplace_back("no location constraint");
    return fmt::format("// Give {} {}.\n", as_code(port.name), fmt::join(parts, ", "));
}

}  // namespace

std::string adf_lines(const Image& image, const Edit& change) {
    return std::visit(
        Overloaded{
            [&](const edit::Place& place) { return location_line(image, place); },
            [](const edit::MoveKernel& move) {
                return fmt::format("location<kernel>({}) = tile({}, {});\n", as_code(move.kernel),
                                   move.tile.column, move.tile.row);
            },
            [&](const edit::MoveSharedBuffer& move) {
                return location_line(image, {move.buffer, {{move.tile}}});
            },
            [](const edit::Depths& depths) { return depth_lines(depths); },
            [](const edit::SharedBufferDepth& shared) {
                return fmt::format("num_buffers({}) = {};\n", as_code(shared.buffer), shared.depth);
            },
            [&](const edit::PortDepth& port) {
                const std::string name = set_named(image, port.kernel + '.' + port.port).second;
                return port.depth == 1 ? fmt::format("single_buffer({});\n", name)
                                       : fmt::format("// Remove single_buffer({}).\n", name);
            },
            [](const edit::Port& port) { return port_line(port); },
            [](const auto&) { return std::string(); }},
        change);
}

}  // namespace aiestall
