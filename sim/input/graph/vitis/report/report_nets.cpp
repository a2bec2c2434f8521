#include "sim/input/graph/vitis/report/report_nets.h"

#include <algorithm>

#include "sim/input/graph/vitis/report/host_run.h"
#include "sim/support/draft.h"
#include "sim/support/expression.h"

namespace aiestall {
namespace {

using namespace draft;
using Block = ReportIndex::Block;
constexpr std::int64_t kSwitchFifoWords = 16;

std::optional<RouteEnd> route_end_of(const ReportIndex::Port& port) {
    if (const Node* dma = member(port.mapping, "dmaInfo"))
        return {{RouteEnd::Kind::dma, tile_at(*dma), integer_at(*dma, "channel")}};
    if (const Node* stream = member(port.mapping, "streamInfo");
        stream != nullptr && port.block->is_kernel())
        return {{RouteEnd::Kind::core, port.block->core(), integer_at(*stream, "channel")}};
    if (const Node* shim = member(port.block->mapping, "plioInfo"))
        return {{RouteEnd::Kind::shim,
                 {static_cast<int>(integer_at(*shim, "column"))},
                 optional_integer(shim, "channel")}};
    return {};
}

class NetTranslation {
public:
    NetTranslation(const std::vector<ReportedConnection>& connections, const BuildExtras& extras,
                   Node& design, Diagnostics& diagnostics)
        : connections_(connections), extras_(extras), design_(design), diagnostics_(diagnostics) {
        for (const ReportedConnection& net : connections) {
            ++receivers_[net.from];
            ++names_[net.row->key];
            ends_.insert({net.from->block, net.to->block});
        }
    }

    void add_net(const ReportedConnection& connection) {
        const auto [row, from, to, packet] = connection;
        const auto is_dropped = [](const ReportIndex::Port* port) {
            return port->block->is_kernel() && !port->is_modelled();
        };
        const auto is_simulated = [](const ReportIndex::Port* port) {
            return port->block->is_kernel() || port->block->is_shared_buffer();
        };
        if (is_dropped(from) || is_dropped(to) || (!is_simulated(from) && !is_simulated(to)))
            return;
        const Location& where = row->where;
        Node net = map({{"from", text(end_name(*from, true), where)},
                        {"to", text(end_name(*to, false), where)}},
                       where);
        if (packet) add(net, "packet", number(*packet, where));
        if (!packet && from->is_modelled() && to->is_modelled() && !from->buffers().empty() &&
            !to->buffers().empty()) {
            if (spot_of(from->buffers().front()) != spot_of(to->buffers().front())) {
                add(net, "dma", text("true", where));
            } else if (receivers_[from] == 1 &&
                       integer_at(*from->node, "blockSize") == integer_at(*to->node, "blockSize")) {
                placed_by_reader.insert(from);
            }
        }
        add_wiring(connection, net);
        for (const Node& detail : row->children) {
            if (fold(detail.key).find("fifo") != std::string::npos && detail.text != "0")
                warn(detail.where,
                     fmt::format("'{}' of net '{}' is not read", detail.key, row->key),
                     fmt::format("give it with --set nets.{}.fifo_depth=WORDS", row->key));
        }
        if (const Node* places = member(row, "locs");
            places != nullptr && !places->children.empty()) {
            // The shortest path is the user's own graph, where the others are libraries'.
            add(net, "source",
                *std::ranges::min_element(places->children, {},
                                          [](const Node& place) { return place.text.size(); }));
        }
        add(section(design_, "nets"),
            names_[row->key] == 1 ? row->key : fmt::format("{}_{}", row->key, ++repeats_[row->key]),
            std::move(net));
    }

    void note_other(const Block& block) {
        const Location& where = block.node->where;
        if (block.kind == "plio") {
            if (!ios_.contains(block.name))
                warn(where,
                     fmt::format("'{}' leads to no kernel directly, and is left out", block.name),
                     "the kernels behind it get ideal ports instead");
        } else if (block.kind == "gmio") {
            diagnostics_.warn(
                where, "assumed",
                fmt::format("only the host program knows where in DDR '{}' has its data, so it "
                            "gets pages of its own",
                            block.name),
                fmt::format(
                    "give it with --set io.{}.address=N; it moves what its kernels take or give",
                    block.name));
        } else if (!block.switches_packets() || ends_.contains(&block)) {
            warn(where,
                 block.switches_packets()
                     ? fmt::format("the packets of '{}' are not modelled: a kernel's code or data "
                                   "decides their ids or sizes",
                                   block.name)
                     : fmt::format("'{}' is a block of type '{}', which is not modelled",
                                   block.name, block.kind),
                 "ideal ports stand in for it, so what it holds up is not shown; its memory stays "
                 "reserved");
        }
    }

    std::set<const ReportIndex::Port*> placed_by_reader;

private:
    void warn(const Location& where, const std::string& problem, std::string hint) {
        diagnostics_.warn(where, "not_modelled", problem, std::move(hint));
    }

    void add_wiring(const ReportedConnection& connection, Node& net) const {
        for (const auto& [key, end] :
             {std::pair("from", connection.from), std::pair("to", connection.to)}) {
            if (const Node* channel = member(member(end->mapping, "dmaInfo"), "channel");
                channel != nullptr && end->is_modelled())
                add(section(net, "channels"), key, *channel);
        }
        const std::optional<RouteEnd> sink = route_end_of(*connection.to);
        if (!sink) return;
        const auto [first, last] = extras_.routes.equal_range(*sink);
        const auto found = std::find_if(first, last, [&](const auto& route) {
            return !connection.packet || route.second.start == route_end_of(*connection.from);
        });
        if (found == last) return;
        add(net, "route", found->second.route);
        if (found->second.fifos > 0 && !connection.packet)
            add(net, "fifo_depth",
                number(std::min<std::int64_t>(found->second.fifos, 2) * kSwitchFifoWords,
                       net.where));
    }

    void add_packet_order(const ReportIndex::Port& port, Node& io) {
        std::set<std::int64_t> ids;
        for (const ReportedConnection& net : connections_) {
            if (net.from == &port && net.packet) ids.insert(*net.packet);
        }
        if (ids.size() < 2) return;
        const std::vector<std::int64_t> order = packet_order_of(*port.block, extras_);
        if (std::set(order.begin(), order.end()) != ids)
            return diagnostics_.warn(
                io.where, "assumed",
                fmt::format(
                    "no data file gives the order of the packets of '{}', so its ids take turns",
                    port.block->name),
                fmt::format("give it with --set 'io.{}.packet_order=[ID, ...]'", port.block->name));
        Node& given = add(io, "packet_order", list({}, io.where));
        for (const std::int64_t id : order) given.children.push_back(number(id, io.where));
    }

    /// The name of a net's end. Whatever is neither a kernel nor a shared buffer becomes an io.
    std::string end_name(const ReportIndex::Port& port, bool is_source) {
        const Block& block = *port.block;
        if (block.is_kernel() || block.is_shared_buffer()) return port.full_name();
        const bool is_io = block.kind == "plio" || block.kind == "gmio";
        std::string name = is_io ? block.name : port.full_name();
        if (!ios_.insert(name).second) return name;
        const Location& where = block.node->where;
        Node& io = add(section(design_, "io"), name,
                       map({{"kind", text(fmt::format("{}_{}", is_source ? "input" : "output",
                                                      block.kind == "gmio" ? "gmio" : "plio"),
                                          where)}},
                           where));
        const Node* shim = is_io && block.mapping != nullptr && !block.mapping->children.empty()
                               ? block.mapping->children.data()
                               : nullptr;
        if (const Node* column = member(shim, "column")) add(io, "column", *column);
        if (const Node* burst = member(shim, "burst")) add(io, "burst", *burst);
        if (const Node* instance = member(block.node, "qualifiedName");
            instance != nullptr && instance->text != name)
            add(io, "instance", *instance);
        if (block.kind == "gmio") return name;
        if (const Node* channel = member(shim, "channel")) add(io, "channel", *channel);
        add(io, "bits", is_io ? required(*block.node, "dataWidth") : number(128, where));
        const auto clock = extras_.port_mhz.find(name);
        const Node* mhz =
            clock != extras_.port_mhz.end() ? &clock->second : member(block.node, "plFreq");
        if (is_io && mhz != nullptr && parse_real(mhz->text) != 0.0) add(io, "mhz", *mhz);
        add_packet_order(port, io);
        return name;
    }

    const std::vector<ReportedConnection>& connections_;
    const BuildExtras& extras_;
    Node& design_;
    Diagnostics& diagnostics_;
    std::map<const ReportIndex::Port*, unsigned> receivers_;
    std::map<std::string, unsigned> names_;  // How many connections each net of the report names.
    std::map<std::string, unsigned> repeats_;
    std::set<const Block*> ends_;
    std::set<std::string> ios_;
};

}  // namespace

std::set<const ReportIndex::Port*> add_nets_and_io(
    const ReportIndex& index, const std::vector<ReportedConnection>& connections,
    const BuildExtras& extras, Node& design, Diagnostics& diagnostics) {
    NetTranslation translation(connections, extras, design, diagnostics);
    for (const ReportedConnection& net : connections) translation.add_net(net);
    for (const Block* block : index.blocks_in_order) {
        if (!block->is_kernel() && !block->is_shared_buffer()) translation.note_other(*block);
    }
    return std::move(translation.placed_by_reader);
}

}  // namespace aiestall
