#include "sim/input/graph/packet_check.h"

#include <fmt/format.h>

#include <fmt/ranges.h>
#include <algorithm>
#include <bit>
#include <ranges>
#include <set>
#include "sim/support/wording.h"

namespace aiestall {
namespace {

/// What is wrong with the net by itself, and a hint.
std::optional<std::pair<std::string, std::string>> fault_of(const Design& design, const Net& net) {
    const auto is_buffer = [&](Terminal end) {
        return design.port(end) != nullptr && design.port(end)->kind == Port::Kind::buffer;
    };
    const auto is_plio = [&](Terminal end) {
        return end.kind == Terminal::Kind::io && design.ios[end.node].kind == IoKind::plio;
    };
    const bool ends_in_stream =
        design.port(net.to) != nullptr && design.port(net.to)->kind == Port::Kind::stream;
    if (!(is_buffer(net.from) && (is_buffer(net.to) || is_plio(net.to) || ends_in_stream)) &&
        !(is_plio(net.from) && is_buffer(net.to)))
        return {{"has no buffer that would give its packets their size",
                 "packets go from a buffer to a buffer, a stream or a PLIO, or from a PLIO to a "
                 "buffer"}};
    if (net.fifo_depth > 0)
        return {{"has a 'fifo_depth', which packets cannot have", "deepen the buffer at its end"}};
    return {};
}

/// A header has the id in its lowest five bits, and an odd count of ones (UG1079, "Packet
/// Processing").
void check_headers(const IoNode& io, const std::map<unsigned, Words>& ids,
                   Diagnostics& diagnostics) {
    if (!io.packet_order.empty())
        return diagnostics.error(
            io.where, fmt::format("'{}' has a 'packet_order', and a 'file' with headers", io.name),
            "leave one of them out");
    for (const PacketHeader& header : io.headers) {
        const Location where{io.file.file, header.line, 1};
        if (!header.word)
            return diagnostics.error(where, "a packet starts here, but not with a header",
                                     "its first value is the header, as a whole number of 32 bits");
        if (!ids.contains(*header.word % kPacketIdCount))
            return diagnostics.error(
                where,
                fmt::format("this header has the id {}, and no net from '{}' has",
                            *header.word % kPacketIdCount, io.name),
                fmt::format("its ids are {}; they are a header's lowest five bits",
                            fmt::join(ids | std::views::keys, ", ")));
    }
    const auto odd_sized = std::ranges::find_if(io.headers, [&](const PacketHeader& header) {
        return header.packet_words != 1 + ids.at(*header.word % kPacketIdCount);
    });
    if (odd_sized != io.headers.end())
        diagnostics.warn(
            {io.file.file, odd_sized->line, 1}, "plio_file",
            fmt::format("this packet has {} after its header, and its receiver's buffer {}",
                        counted(odd_sized->packet_words - 1, "word"),
                        ids.at(*odd_sized->word % kPacketIdCount)),
            "the buffer is filled regardless of where packets end; check the TLAST");
    const auto even = std::ranges::find_if(io.headers, [](const PacketHeader& header) {
        return std::popcount(*header.word) % 2 == 0;
    });
    if (even != io.headers.end())
        diagnostics.warn({io.file.file, even->line, 1}, "plio_file",
                         "this header's parity is wrong, so a device would not take it",
                         fmt::format("with bit 31 changed it is {}", *even->word ^ (1U << 31U)));
}

}  // namespace

void check_packet_nets(const Design& design, Diagnostics& diagnostics) {
    std::map<Terminal, const Net*> first_nets;
    std::map<std::size_t, std::map<unsigned, Words>>
        sent;  // By an io: each id, and its buffer's size.
    for (const Net& net : design.nets) {
        for (const Terminal end : {net.from, net.to}) {
            const Net& first = *first_nets.try_emplace(end, &net).first->second;
            if (first.packet.has_value() != net.packet.has_value())
                diagnostics.error(
                    net.where,
                    fmt::format("nets '{}' and '{}' share '{}', but only one has a packet id",
                                first.name, net.name, design.name(end)),
                    "give both a 'packet', or neither");
        }
        if (!net.packet) continue;
        if (net.from.kind == Terminal::Kind::io)
            sent[net.from.node][*net.packet] =
                design.port(net.to) != nullptr ? design.port(net.to)->bytes / kWordBytes : 0;
        if (const auto fault = fault_of(design, net))
            diagnostics.error(net.where, fmt::format("net '{}' {}", net.name, fault->first),
                              fault->second);
    }
    for (std::size_t node = 0; node < design.ios.size(); ++node) {
        const IoNode& io = design.ios[node];
        if (sent.contains(node) && io.supply) check_headers(io, sent[node], diagnostics);
        const std::set<unsigned> ordered(io.packet_order.begin(), io.packet_order.end());
        if (!ordered.empty() && !std::ranges::equal(ordered, sent[node] | std::views::keys))
            diagnostics.error(
                io.where,
                fmt::format("the 'packet_order' of '{}' does not have the ids of its nets",
                            io.name),
                "name each net's 'packet' at least once, and no other");
    }
}

}  // namespace aiestall
