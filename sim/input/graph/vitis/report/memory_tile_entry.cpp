#include "sim/input/graph/vitis/report/memory_tile_entry.h"

#include <algorithm>

#include "sim/support/draft.h"

namespace aiestall {
namespace {

using namespace draft;
/// In an iteration; 0 if no kernel's buffer lies there.
std::int64_t words_at_far_end(const ReportIndex::Port& port,
                              const std::vector<ReportedConnection>& connections) {
    for (const ReportedConnection& net : connections) {
        const ReportIndex::Port* other = net.from == &port ? net.to
                                         : net.to == &port ? net.from
                                                           : nullptr;
        if (other != nullptr && other->block->is_kernel() && other->kind == "mem")
            return integer_at(*other->node, "blockSize") * other->block->repeat / kWordBytes;
    }
    return 0;
}

}  // namespace

Node memory_tile_entry(const ReportIndex::Block& block, const ReportIndex& index,
                       const std::vector<ReportedConnection>& connections,
                       Diagnostics& diagnostics) {
    const Location& where = block.node->where;
    const std::int64_t size = std::max<std::int64_t>(block.shared_bytes / kWordBytes, 1);
    const Node& place = block.shared_halves.empty() ? required(*block.mapping, "memoryTile")
                                                    : *block.shared_halves.front();
    Node entry = map({{"memory_tile", tile(tile_at(place), place.where)},
                      {"bytes", number(block.shared_bytes, where)}},
                     where);
    if (block.shared_halves.size() > 1)
        add(entry, "depth", number(std::ssize(block.shared_halves), where));
    const auto writers = std::ranges::count(
        block.ports, false, [&](const std::string& id) { return index.ports.at(id).is_output; });
    std::array<std::int64_t, 2> offsets{};  // Of the next writer, and of the next reader.
    for (const std::string& id : block.ports) {
        const ReportIndex::Port& port = index.ports.at(id);
        std::int64_t words = words_at_far_end(port, connections);
        if (words <= 0) words = port.is_output ? size : std::max<std::int64_t>(size / writers, 1);
        Node& own = add(section(entry, "ports"), port.name,
                        map({{"kind", text(port.is_output ? "read" : "write", where)}}, where));
        if (words > size) add(own, "repeat", number(divide_up(words, size), where));
        if (words >= size) continue;
        std::int64_t& offset = offsets[port.is_output ? 1 : 0];
        if (offset + words > size) offset = 0;
        add(own, "offset", number(std::exchange(offset, offset + words), where));
        add(own, "dims", list({list({number(words, where), number(1, where)}, where)}, where));
    }
    diagnostics.warn(
        where, "assumed",
        fmt::format(
            "the build does not record the tiling of '{}', so its ports go through it in order",
            block.name),
        fmt::format("give each its 'dims' in an overlay, under shared_buffers.{}.ports",
                    block.name));
    return entry;
}

}  // namespace aiestall
