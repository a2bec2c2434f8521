#include "sim/input/graph/packet_check.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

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
    if (is_plio(net.from) && design.ios[net.from.node].supply)
        return {{"comes from a PLIO that has a 'file', whose headers are not read",
                 "give the PLIO a 'packet_order' in its place"}};
    if (net.fifo_depth > 0)
        return {{"has a 'fifo_depth', which packets cannot have", "deepen the buffer at its end"}};
    return {};
}

}  // namespace

void check_packet_nets(const Design& design, Diagnostics& diagnostics) {
    std::map<Terminal, const Net*> first_nets;
    std::set<std::pair<std::size_t, unsigned>> sent;  // By an io.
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
        if (net.from.kind == Terminal::Kind::io) sent.emplace(net.from.node, *net.packet);
        if (const auto fault = fault_of(design, net))
            diagnostics.error(net.where, fmt::format("net '{}' {}", net.name, fault->first),
                              fault->second);
    }
    for (std::size_t node = 0; node < design.ios.size(); ++node) {
        const IoNode& io = design.ios[node];
        std::set<std::pair<std::size_t, unsigned>> ordered;
        for (const unsigned id : io.packet_order) ordered.emplace(node, id);
        if (!ordered.empty() &&
            !std::equal(ordered.begin(), ordered.end(), sent.lower_bound({node, 0}),
                        sent.lower_bound({node + 1, 0})))
            diagnostics.error(
                io.where,
                fmt::format("the 'packet_order' of '{}' does not have the ids of its nets",
                            io.name),
                "name each net's 'packet' at least once, and no other");
    }
}

}  // namespace aiestall
