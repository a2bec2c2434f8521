#include "sim/input/mlir/lower/flows.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "sim/input/mlir/lower/forwarded_headers.h"

namespace aiestall::mlir {
namespace {

/// Nothing for a port of tracing or of control.
std::optional<StreamEnd> end_at(const ImageBuilder& builder, Terms tile_terms, Terms port_terms,
                                bool is_source, const Op& op) {
    const Tile tile = builder.tile_in(tile_terms, op);
    const SwitchPort port = read_port(port_terms, op);
    if (port.bundle >= Bundle::control) return {};
    if (const std::optional<StreamEnd> end = end_of(tile, port, is_source)) return end;
    op.fail(fmt::format("a flow cannot {} at '{}' of {}", is_source ? "start" : "end",
                        port_terms.front().text, tile_phrase(tile)),
            "its ends are DMA or Core ports, or in a shim PLIO; routes between are written in "
            "aie.switchbox");
}

StreamEnd cascade_end(Tile tile, bool is_source) {
    return {tile, StreamEnd::Kind::cascade, 0, is_source};
}

}  // namespace

bool Flows::read(const Op& op) {
    if (op.name == "aie.flow" || op.name == "aie.packetflow") {
        written_flows_.push_back(&op);
    } else if (op.name == "aie.cascadeflow") {
        read_cascade(op);
    } else if (op.name == "aie.configurecascade") {
        read_cascade_directions(op);
    } else {
        return switchboxes_.read(op);
    }
    return true;
}

void Flows::trace_switchboxes() {
    for (const auto& source : switchboxes_.circuit_sources())
        builder_.diagnostics.attempt([&] { join_traced(source.first, {}, *source.second); });
    for (const Op* op : written_flows_)
        builder_.diagnostics.attempt(
            [&] { op->name == "aie.flow" ? read_flow(*op) : read_packet_flow(*op); });
    for (const auto& [tiles, op] : cascade_outputs_) {
        if (cascade_inputs_.contains(tiles) && builder_.cores.contains(tiles.first) &&
            builder_.cores.contains(tiles.second))
            connect(cascade_end(tiles.first, true), cascade_end(tiles.second, false), "", *op);
    }
}

void Flows::read_flow(const Op& op) {
    const std::vector<Terms> arguments = op.arguments();
    if (arguments.size() != 4) op.malformed("aie.flow(%from, DMA : 0, %to, DMA : 0)");
    const std::optional<StreamEnd> source = end_at(builder_, arguments[0], arguments[1], true, op);
    const std::optional<StreamEnd> sink = end_at(builder_, arguments[2], arguments[3], false, op);
    if (source && sink) connect(*source, *sink, "", op);
    if (!source && sink) trace_sinks_.insert(*sink);
}

void Flows::read_packet_flow(const Op& op) {
    if (op.arguments().size() != 1 || op.regions.size() != 1)
        op.malformed(
            "aie.packet_flow(3) { aie.packet_source<%a, DMA : 0> aie.packet_dest<%b, DMA : 0> }");
    const auto id =
        static_cast<unsigned>(integer_in(op.arguments()[0], 0, kLastPacketId, "a packet id", op));
    std::vector<StreamEnd> sources;
    std::vector<StreamEnd> sinks;
    std::optional<Tile> controlled;
    walk(op.regions.front(), [&](const Op& inner) {
        const bool is_source = inner.name == "aie.packetsource";
        if (is_ignored(inner)) return;
        if (!is_source && inner.name != "aie.packetdest")
            return builder_.meet_unknown(inner, builder_.names, true);
        const Term* brackets = group_in(inner.terms, '<');
        const std::vector<Terms> parts =
            split(brackets != nullptr ? Terms(brackets->children) : Terms());
        if (parts.size() != 2) inner.malformed("aie.packet_dest<%t, DMA : 0>");
        if (const std::optional<StreamEnd> end =
                end_at(builder_, parts[0], parts[1], is_source, inner))
            (is_source ? sources : sinks).push_back(*end);
        if (!is_source && read_port(parts[1], inner).bundle == Bundle::control)
            controlled = builder_.tile_in(parts[0], inner);
    });
    if (sources.size() * sinks.size() > limits::kBuffers)
        op.fail("this flow has too many ends", "name each once");
    if (sources.empty()) trace_sinks_.insert(sinks.begin(), sinks.end());
    for (const StreamEnd& source : sources) {
        if (source.kind != StreamEnd::Kind::dma)
            op.fail(fmt::format("the packets of {} cannot be simulated", builder_.name_of(source)),
                    "their headers and their ends are data; send them through a DMA");
        if (controlled) control_targets_[{source, id}] = *controlled;
        join_traced(source, id, op);
        for (const StreamEnd& sink : sinks)
            builder_.image.flows[join(source, id, sink, "", op)].keeps_header =
                op.flag("keep_pkt_header");
    }
}

void Flows::read_cascade(const Op& op) {
    const std::vector<Terms> arguments = op.arguments();
    if (arguments.size() != 2) op.malformed("aie.cascade_flow(%from, %to)");
    const Tile from = builder_.tile_in(arguments[0], op);
    const Tile to = builder_.tile_in(arguments[1], op);
    const std::vector<Tile> targets = builder_.image.device.cascade_targets(from);
    if (std::ranges::count(targets, to) == 0)
        return builder_.finding(
            op.where, "route",
            fmt::format("no cascade leads from {} to {}", tile_phrase(from), tile_phrase(to)),
            targets.empty() ? "none leaves that tile" : "it can lead to " + either_tile(targets));
    connect(cascade_end(from, true), cascade_end(to, false), "", op);
}

void Flows::read_cascade_directions(const Op& op) {
    const std::vector<Terms> arguments = op.arguments();
    if (arguments.size() != 3 || arguments[1].empty() || arguments[2].empty())
        op.malformed("aie.configure_cascade(%t, West, East)");
    const Tile tile = builder_.tile_in(arguments[0], op);
    const auto beside = [&](int columns, int rows) {
        return builder_.image.device.tile_at(tile.column + columns, tile.written_row + rows);
    };
    cascade_inputs_.emplace(arguments[1][0].is_word("West") ? beside(-1, 0) : beside(0, 1), tile);
    cascade_outputs_[{tile, arguments[2][0].is_word("East") ? beside(1, 0) : beside(0, -1)}] = &op;
}

void Flows::connect(const StreamEnd& source, const StreamEnd& sink, std::string_view name,
                    const Op& op) {
    join(source, {}, sink, name, op);
}

FlowId Flows::join(const StreamEnd& source, std::optional<unsigned> id, const StreamEnd& sink,
                   std::string_view name, const Op& op) {
    Image& image = builder_.image;
    const Endpoint from = builder_.endpoint(source, op);
    const Endpoint to = builder_.endpoint(sink, op);
    FlowId& flow = flows_[{source, id}];
    if (!flow) {
        const std::string own = id ? fmt::format("packet {} from {}", *id, builder_.name_of(source))
                                   : builder_.name_of(source);
        flow = image.flows.add(
            {.label = builder_.add_label(name.empty() ? own : std::string(name), op.where),
             .source = from,
             .packet_id = id});
    }
    std::vector<Endpoint>& sinks = image.flows[flow].sinks;
    if (std::ranges::any_of(sinks, [&](const Endpoint& known) {
            return known.agent == to.agent && known.port == to.port;
        }))
        return flow;
    sinks.push_back(to);
    if (source.kind == StreamEnd::Kind::cascade && sinks.size() > 1)
        builder_.finding(op.where, "route",
                         fmt::format("{} has two receivers", builder_.name_of(source)),
                         "a cascade has one");
    for (const StreamEnd* end : {&source, &sink}) {
        const Flow& first = image.flows[first_flows_.try_emplace(*end, flow).first->second];
        if (const ChannelId channel = builder_.endpoints.at(*end).agent.channel())
            image.channels[channel].label = first.label;
        if (&first == &image.flows[flow] || (id && first.packet_id)) continue;
        builder_.finding(op.where, "route",
                         fmt::format("{} already has a flow, from line {}", builder_.name_of(*end),
                                     image.labels[first.label].where.line),
                         "only packet flows can share a port");
    }
    return flow;
}

FlowId Flows::join_traced(const StreamEnd& source, std::optional<unsigned> id, const Op& op) {
    FlowId flow;
    for (const Switchboxes::Arrival& arrival : switchboxes_.trace(source, id)) {
        if (arrival.is_control) continue;
        flow = join(source, id, arrival.sink, "", op);
        Flow& joined = builder_.image.flows[flow];
        joined.keeps_header = arrival.keeps_header;
        for (Endpoint& sink : joined.sinks) {
            if (!sink.route)
                sink.route = {source.tile, source.tile.is_shim(), arrival.path, arrival.exits};
        }
    }
    return flow;
}

FlowId Flows::route_of(const StreamEnd& source, std::optional<unsigned> id, const Op& op) {
    if (const auto own = flows_.find({source, id}); own != flows_.end())
        return id ? own->second : FlowId{};
    if (const auto circuit = flows_.find({source, {}}); circuit != flows_.end())
        return circuit->second;
    if (const FlowId traced = id ? join_traced(source, id, op) : FlowId{}) return traced;
    if (!first_flows_.contains(source) && !switchboxes_.has_rules(source)) return {};
    if (!id) {
        without_header_.try_emplace(source, &op);
        return {};
    }
    builder_.finding(op.where, "route",
                     fmt::format("no flow takes packet {} from {}", *id, builder_.name_of(source)),
                     "add an aie.packet_flow with that id, or correct the id");
    return {};
}

bool Flows::forward_headers(const StreamEnd& source, const Op& op) {
    for (Descriptor* descriptor :
         descriptors_of(builder_.image, builder_.endpoint(source, op).agent)) {
        if (descriptor->packet) continue;
        const std::set<unsigned> ids = header_ids_at(builder_.image, *descriptor);
        if (ids.empty()) return false;
        Dimension& words = descriptor->dimensions.front();
        if (ids.size() > 1 || descriptor->dimensions.size() > 1 || words.count == 1)
            op.fail(fmt::format("the way of this transfer depends on the header in its buffer, "
                                "which may be that of packet {}",
                                fmt::join(ids, " or ")),
                    "it is simulated for one id and a plain transfer; let the host send one id at "
                    "a time");
        // The header that the engine puts in front stands for the buffer's first word.
        descriptor->packet = route_of(source, *ids.begin(), op);
        ++descriptor->offset;
        --words.count;
    }
    return true;
}

// A header that one channel sends on may be kept and sent on again, so this takes several rounds.
void Flows::forward_all_headers() {
    const auto is_settled = [&](const auto& entry) {
        bool has_headers = true;
        builder_.diagnostics.attempt(
            [&] { has_headers = forward_headers(entry.first, *entry.second); });
        return has_headers;
    };
    while (std::erase_if(without_header_, is_settled) > 0) continue;
    for (const auto& [source, op] : without_header_)
        builder_.finding(
            op->where, "route",
            fmt::format("{} is packet-switched, but this transfer has no header",
                        builder_.name_of(source)),
            "give it a packet attribute, or let a flow with keep_pkt_header fill its buffer");
}

std::optional<Tile> Flows::control_target(const StreamEnd& source, unsigned id) const {
    if (!source.tile.is_shim()) return {};
    if (const auto written = control_targets_.find({source, id}); written != control_targets_.end())
        return written->second;
    for (const Switchboxes::Arrival& arrival : switchboxes_.trace(source, id)) {
        if (arrival.is_control) return arrival.sink.tile;
    }
    // With --generate-ctrl-pkt-overlay, aiecc adds a flow to each tile of an NPU's column.
    constexpr std::array<unsigned, 6> kIdsByRow{15, 26, 27, 29, 30, 31};
    const Device& device = builder_.image.device;
    const auto* row = std::ranges::find(kIdsByRow, id);
    if (row == kIdsByRow.end() || is_connected(source) || switchboxes_.has_rules(source) ||
        1 + device.memory_tile_rows + device.rows != kIdsByRow.size())
        return {};
    return device.tile_at(source.tile.column, static_cast<int>(row - kIdsByRow.begin()));
}

bool Flows::carries_control(const StreamEnd& source, std::optional<unsigned> id) const {
    if (id) return control_target(source, *id).has_value();
    const auto first = control_targets_.lower_bound({source, 0});
    return source.tile.is_shim() && !is_connected(source) && first != control_targets_.end() &&
           first->first.first == source;
}

void warn_of_shared_arbiters(const Image& image, Diagnostics& diagnostics) {
    // For each switch, the neighbours and the ends that packets leave it for.
    std::map<Tile, std::set<std::pair<std::array<int, 2>, AgentId>>> exits;
    for (const Flow& flow : image.flows) {
        if (!flow.packet_id || flow.sinks.empty() || flow.sinks.front().route) continue;
        const auto note = [&](Tile tile, std::array<int, 2> neighbour, AgentId end) {
            if (!exits[tile].emplace(neighbour, end).second ||
                std::ssize(exits[tile]) != kSwitchArbiters + 1)
                return;
            diagnostics.warn(
                image.labels[flow.label].where, "shared_arbiter",
                fmt::format(
                    "packets leave the switch of {} by more ports than its {} arbiters, so some "
                    "will share one and could block each other",
                    tile_phrase(tile), kSwitchArbiters),
                "which do is up to mlir-aie's router; give the build's input_physical.mlir to "
                "simulate that");
        };
        for (const RouteStep& step : flow.steps)
            note(image.device.tile_at(step.from[0], step.from[1]), step.to, {});
        for (const Endpoint& sink : flow.sinks) {
            if (sink.agent.channel())
                note(image.channels[sink.agent.channel()].tile, {}, sink.agent);
        }
    }
}

void Flows::close() {
    Image& image = builder_.image;
    forward_all_headers();
    // A first-generation cascade is wired, and needs no flow.
    for (const auto& entry : builder_.cores) {
        const StreamEnd source = cascade_end(entry.first, true);
        if (image.device.cascade_path != CascadePath::snake || !builder_.endpoints.contains(source))
            continue;
        for (const Tile next : image.device.cascade_targets(entry.first)) {
            if (builder_.endpoints.contains(cascade_end(next, false)))
                connect(source, cascade_end(next, false), "",
                        *builder_.bodies_and_stacks.at(entry.second).first);
        }
    }
    for (const auto& [end, endpoint] : builder_.endpoints) {
        if (first_flows_.contains(end)) continue;
        const AgentId agent = endpoint.agent;
        const LabelId label = endpoint.port ? image.stream_ports[endpoint.port].label
                              : agent.io()  ? image.io_ports[agent.io()].label
                                            : image.channels[agent.channel()].port;
        image.flows.add(end.is_source ? Flow{label, endpoint} : Flow{label, {}, {endpoint}});
        if (is_for_tracing(end)) continue;
        builder_.diagnostics.warn(
            image.labels[label].where, "unrouted",
            fmt::format("column {} leaves {} unrouted: nothing leads {} that port of {}",
                        end.tile.column, builder_.name_of(end), end.is_source ? "from" : "to",
                        tile_phrase(end.tile)),
            "whoever uses it will wait for ever; add a flow, or complete the switch boxes");
    }
}

}  // namespace aiestall::mlir
