#include <algorithm>

#include "sim/input/common/entries.h"
#include "sim/input/common/fields.h"
#include "sim/input/common/keywords.h"
#include "sim/input/graph/packet_check.h"
#include "sim/input/graph/yaml/packet_switches.h"
#include "sim/input/graph/yaml/routes.h"
#include "sim/input/graph/yaml/sections.h"
#include "sim/support/expression.h"

namespace aiestall {
namespace {

constexpr Range kDepths{0, 1 << 22};

bool is(const Port* port, Port::Kind kind) { return port != nullptr && port->kind == kind; }

class NetReader {
public:
    NetReader(const Reading& reading, const Terminals& terminals)
        : design_(reading.design),
          diagnostics_(reading.diagnostics),
          terminals_(terminals),
          switches_(reading) {}

    void read(const Entry& entry) {
        Fields fields(entry.node, "a net", keywords::kNet, entry.scope, diagnostics_);
        fields.require("from", "in");
        fields.require("to", "k.a");
        if (read_switched(entry, fields)) return;
        packet_ = fields.integer("packet", kPacketIds);
        const auto from = fields.read("from", [&](const Node& node, const Scope& scope) {
            return read_end(node, scope, true, entry.name);
        });
        const bool dma = fields.flag("dma") || packet_;
        std::vector<Net> branches;
        if (const Node* to = fields.find("to")) {
            if (to->is_list() && to->children.empty())
                diagnostics_.error(to->where, "the net has no receiver",
                                   "name one, or a list of them");
            for (const Node& node : to->is_list() ? items_of(to) : std::span(to, 1)) {
                diagnostics_.attempt([&] {
                    branches.push_back({entry.name, entry.node.key_where, from.value_or(Terminal{}),
                                        read_end(node, entry.scope, false, entry.name), dma});
                });
            }
        }
        fields.abandon_if_faulty();
        if (const Node* depth = fields.find("fifo_depth"))
            read_depths(*depth, entry.scope, branches);
        read_wiring(fields, design_.device, branches, diagnostics_);
        const std::optional<std::string> source = fields.read("source", read_text);
        for (Net& net : branches) {
            if (source || (!design_.kernels.empty() && design_.kernels.front().system)) {
                net.origin = fmt::format("{} to {}{}", design_.name(net.from), design_.name(net.to),
                                         source ? ", connected at " + *source : "");
                diagnostics_.annotate(net.where,
                                      fmt::format("net '{}' runs from {}", net.name, net.origin));
            }
            net.packet = packet_;
            check_kinds(net);
            ++branches_from_[net.from];
            design_.nets.push_back(net);
        }
    }

    void add_switched_nets() {
        for (Net& net : switches_.nets()) {
            check_kinds(net);
            design_.nets.push_back(std::move(net));
        }
    }

    void report_loose_ends() const {
        const auto report = [&](Terminal terminal, const Location& where) {
            if (net_of_.contains(terminal)) return;
            const std::string name = design_.name(terminal);
            diagnostics_.error(
                where, fmt::format("'{}' is not connected", name),
                fmt::format("add a net with {}: {}{}", gives_data(terminal) ? "from" : "to", name,
                            is(design_.port(terminal), Port::Kind::buffer)
                                ? "; memory that needs no net is a 'table'"
                                : ", or remove it"));
        };
        for (std::size_t node = 0; node < design_.kernels.size(); ++node) {
            const std::vector<Port>& ports = design_.kernels[node].function->ports;
            for (std::size_t index = 0; index < ports.size(); ++index) {
                if (!ports[index].is_connectable() || ports[index].kind == Port::Kind::rtp)
                    continue;
                report({Terminal::Kind::kernel, node, static_cast<PortIndex>(index)},
                       design_.kernels[node].where);
            }
        }
        for (std::size_t node = 0; node < design_.ios.size(); ++node) {
            if (design_.ios[node].kind != IoKind::ddr_master)
                report({Terminal::Kind::io, node}, design_.ios[node].where);
        }
        for (std::size_t node = 0; node < design_.shared_buffers.size(); ++node) {
            const std::vector<SharedPort>& ports = design_.shared_buffers[node].ports;
            for (std::size_t index = 0; index < ports.size(); ++index)
                report({Terminal::Kind::shared, node, static_cast<PortIndex>(index)},
                       ports[index].where);
        }
    }

    void report_endless_nets() const {
        for (const Net& net : design_.nets) {
            if (net.from.kind != Terminal::Kind::io || net.to.kind != Terminal::Kind::io ||
                design_.ios[net.from.node].supply)
                continue;
            if (std::ranges::any_of(design_.nets, [&](const Net& other) {
                    return other.from == net.from && other.to.kind != Terminal::Kind::io;
                }))
                continue;
            diagnostics_.error(
                net.where,
                fmt::format(
                    "net '{}' passes an endless input straight to an output, so it never ends",
                    net.name),
                "give a PLIO a 'file' or a GMIO 'bytes', or put a kernel between them");
        }
    }

private:
    /// Returns false, having read nothing, unless a packet switch is at an end of the net.
    bool read_switched(const Entry& entry, Fields& fields) {
        const Node* from = fields.find("from");
        const Node* to = fields.find("to");
        if (from == nullptr || to == nullptr || switches_.empty()) return false;
        const auto port_at = [&](const Node& node) {
            return switches_.find(read_text(node, entry.scope), &node == from, node.where);
        };
        const std::span<const Node> receivers = to->is_list() ? items_of(to) : std::span(to, 1);
        const bool starts_at_switch = port_at(*from).has_value();
        if (!starts_at_switch && std::ranges::none_of(receivers, [&](const Node& node) {
                return port_at(node).has_value();
            }))
            return false;
        for (const char* key : {"packet", "fifo_depth", "dma", "route", "channels", "source"}) {
            if (const Node* node = fields.find(key))
                throw InputError(node->key_where,
                                 fmt::format("a net at a packet switch takes no '{}'", key),
                                 "the switch gives the ids; leave it out");
        }
        if (!starts_at_switch && receivers.size() > 1)
            throw InputError(to->where, "a net into a packet switch has no other receiver",
                             "list the receivers behind the switch");
        packet_.reset();
        const auto end_at = [&](const Node& node) -> PacketSwitches::End {
            if (const auto port = port_at(node)) return *port;
            return read_end(node, entry.scope, &node == from, entry.name);
        };
        const PacketSwitches::End source = end_at(*from);
        for (const Node& node : receivers)
            switches_.connect(entry.name, entry.node.key_where, source, end_at(node));
        return true;
    }

    [[nodiscard]] bool gives_data(Terminal terminal) const {
        if (terminal.kind == Terminal::Kind::io) return design_.ios[terminal.node].is_input;
        if (terminal.kind == Terminal::Kind::shared)
            return design_.shared_buffers[terminal.node].ports[terminal.port].reads;
        return design_.port(terminal)->is_output;
    }

    Terminal read_end(const Node& node, const Scope& scope, bool is_source,
                      const std::string& net) {
        const std::string name = read_text(node, scope);
        const Terminal terminal = terminals_.find(name, node.where);
        const Port* port = design_.port(terminal);
        if (terminal.kind == Terminal::Kind::kernel &&
            (port == nullptr || !port->is_connectable())) {
            throw InputError(node.where, fmt::format("'{}' is private to its kernel", name),
                             "a net joins buffers, streams, cascades, RTPs and io");
        }
        if (terminal.kind == Terminal::Kind::shared &&
            terminal.port == design_.shared_buffers[terminal.node].ports.size()) {
            throw InputError(
                node.where, fmt::format("'{}' is a shared buffer, not one of its ports", name),
                fmt::format("write it as in {}", design_.name({terminal.kind, terminal.node, 0})));
        }
        if (terminal.kind == Terminal::Kind::io &&
            design_.ios[terminal.node].kind == IoKind::ddr_master) {
            throw InputError(node.where,
                             fmt::format("'{}' is a ddr_master, which is on no net", name),
                             "DDR reaches the array through input_gmio and output_gmio");
        }
        if (gives_data(terminal) != is_source) {
            throw InputError(node.where,
                             fmt::format("'{}' {} data, so it cannot follow '{}'", name,
                                         is_source ? "takes" : "gives", is_source ? "from" : "to"),
                             "a net runs from an output port, a read port or an input io, to an "
                             "input port, a write port or an output io");
        }
        const auto [first, is_new] = net_of_.try_emplace(terminal, net);
        if (!is_new && !is_source && !packet_)
            throw InputError(node.where,
                             fmt::format("'{}' is already on net '{}'", name, first->second),
                             "an input has one source, unless each net has a 'packet' id");
        return terminal;
    }

    void read_depths(const Node& node, const Scope& scope, std::vector<Net>& branches) const {
        if (!node.is_map()) {
            for (Net& net : branches) net.fifo_depth = read_integer(node, scope, kDepths);
            return;
        }
        std::vector<std::string> receivers;
        receivers.reserve(branches.size());
        for (const Net& net : branches) receivers.push_back(design_.name(net.to));
        for (const Node& member : node.children) {
            if (member.is_absent()) continue;
            const std::string name = substitute(member.key, scope, member.key_where);
            const auto found = std::ranges::find(receivers, name);
            if (found == receivers.end())
                throw InputError(member.key_where,
                                 fmt::format("the net has no receiver '{}'", name),
                                 suggest(name, receivers, "receivers"));
            branches[found - receivers.begin()].fifo_depth = read_integer(member, scope, kDepths);
        }
    }

    void check_kinds(const Net& net) const {
        const Port* from = design_.port(net.from);
        const Port* to = design_.port(net.to);
        const auto fail = [&](std::string_view problem, std::string hint) {
            throw InputError(net.where, fmt::format("net '{}' {}", net.name, problem),
                             std::move(hint));
        };
        const bool is_rtp = is(from, Port::Kind::rtp);
        const bool is_cascade = is(from, Port::Kind::cascade);
        if (is_rtp != is(to, Port::Kind::rtp))
            fail("joins an RTP to something else", "an RTP on no net is set by the host");
        if (is_cascade != is(to, Port::Kind::cascade))
            fail("joins a cascade to something else", "a cascade leads only to a cascade");
        if (is_rtp && (from->sync != to->sync || from->bytes != to->bytes))
            fail("joins RTPs that do not match", "both need the same 'bytes' and 'sync'");
        if (!is_rtp && !is_cascade) return;
        const char* what = is_rtp ? "an RTP" : "a cascade";
        if (branches_from_.contains(net.from))
            fail(fmt::format("is a multicast of {}", what),
                 "it has one receiver; only streams and buffers can have more");
        if (net.dma || net.fifo_depth > 0)
            fail(fmt::format("is {}, which has neither a DMA nor a FIFO", what),
                 "remove 'dma' and 'fifo_depth', or use a stream");
    }

    Design& design_;
    Diagnostics& diagnostics_;
    const Terminals& terminals_;
    PacketSwitches switches_;
    std::map<Terminal, std::string> net_of_;
    std::map<Terminal, unsigned> branches_from_;
    std::optional<unsigned> packet_;  // Of the net at hand.
};

}  // namespace

void read_nets(const Reading& reading, const Terminals& terminals) {
    const std::size_t before = reading.diagnostics.error_count();
    NetReader reader(reading, terminals);
    read_entries(reading.root.find("nets"), false, reading.scope, reading.diagnostics,
                 [&](const Entry& entry) { reader.read(entry); });
    // A faulty net, or a misspelt 'nets', leaves loose ends that are no fault of their own.
    const bool nets_are_known = reading.root.find("nets") != nullptr || before == 0;
    if (reading.design.is_partial || !nets_are_known || reading.diagnostics.error_count() != before)
        return;
    if (!reading.diagnostics.attempt([&] { reader.add_switched_nets(); })) return;
    reader.report_loose_ends();
    reader.report_endless_nets();
    check_packet_nets(reading.design, reading.diagnostics);
}

}  // namespace aiestall
