#include "sim/formats/yaml/entries.h"
#include "sim/formats/yaml/fields.h"
#include "sim/formats/yaml/keywords.h"
#include "sim/formats/yaml/sections.h"

namespace aiestall {
namespace {

class NetReader {
public:
    NetReader(const Reading& reading, const Terminals& terminals)
        : design_(reading.design), diagnostics_(reading.diagnostics), terminals_(terminals) {}

    void read(const Entry& entry) {
        Fields fields(entry.node, "a net", keywords::kNet, entry.scope, diagnostics_);
        fields.require("from", "in");
        fields.require("to", "k.a");
        const auto from = fields.read("from", [&](const Node& node, const Scope& scope) {
            return read_end(node, scope, true, entry.name);
        });
        const auto to = fields.read("to", [&](const Node& node, const Scope& scope) {
            if (node.children.size() > 1) {
                throw InputError(node.where, "multicast is not supported yet", "give one receiver");
            }
            return read_end(node.children.empty() ? node : node.children[0], scope, false,
                            entry.name);
        });
        const bool dma = fields.flag("dma");
        fields.abandon_if_faulty();
        const Net net{entry.name, entry.node.key_where, *from, *to, dma};
        check_kinds(net);
        design_.nets.push_back(net);
    }

    void report_loose_ends() const {
        const auto report = [&](Terminal terminal, const Location& where, bool is_source) {
            if (net_of_.contains(terminal)) return;
            const std::string name = design_.name(terminal);
            diagnostics_.error(
                where, fmt::format("'{}' is not connected", name),
                fmt::format("add a net with {}: {}{}", is_source ? "from" : "to", name,
                            terminal.kind == Terminal::Kind::io
                                ? ", or remove it"
                                : "; memory that needs no net is a 'table'"));
        };
        for (std::size_t node = 0; node < design_.kernels.size(); ++node) {
            const std::vector<Port>& ports = design_.kernels[node].function->ports;
            for (std::size_t index = 0; index < ports.size(); ++index) {
                if (!ports[index].is_connectable() || ports[index].kind == Port::Kind::rtp)
                    continue;
                report({Terminal::Kind::kernel, node, static_cast<PortIndex>(index)},
                       design_.kernels[node].where, ports[index].is_output);
            }
        }
        for (std::size_t node = 0; node < design_.ios.size(); ++node) {
            report({Terminal::Kind::io, node}, design_.ios[node].where, design_.ios[node].is_input);
        }
    }

private:
    Terminal read_end(const Node& node, const Scope& scope, bool is_source,
                      const std::string& net) {
        const std::string name = read_text(node, scope);
        const Terminal terminal = terminals_.find(name, node.where);
        const Port* port = design_.port(terminal);
        const bool is_io = terminal.kind == Terminal::Kind::io;
        if (!is_io && (port == nullptr || !port->is_connectable())) {
            throw InputError(node.where, fmt::format("'{}' is private to its kernel", name),
                             "a net joins buffers, streams, cascades, RTPs and io");
        }
        if ((is_io ? design_.ios[terminal.node].is_input : port->is_output) != is_source) {
            throw InputError(
                node.where,
                fmt::format("'{}' {} data, so it cannot follow '{}'", name,
                            is_source ? "takes" : "gives", is_source ? "from" : "to"),
                "a net runs from an output port or an input io, to an input port or an "
                "output io");
        }
        const auto [first, is_new] = net_of_.try_emplace(terminal, net);
        if (!is_new) {
            throw InputError(
                node.where, fmt::format("'{}' is already on net '{}'", name, first->second),
                is_source ? "multicast is not supported yet" : "an input has one source");
        }
        return terminal;
    }

    void check_kinds(const Net& net) const {
        const Port* from = design_.port(net.from);
        const Port* to = design_.port(net.to);
        const auto is_rtp = [](const Port* port) {
            return port != nullptr && port->kind == Port::Kind::rtp;
        };
        const auto fail = [&](std::string_view problem, std::string hint) {
            throw InputError(net.where, fmt::format("net '{}' {}", net.name, problem),
                             std::move(hint));
        };
        if (is_rtp(from) != is_rtp(to)) {
            fail("joins an RTP to something else", "an RTP on no net is set by the host");
        }
        if (is_rtp(from) && (from->sync != to->sync || from->bytes != to->bytes || net.dma)) {
            fail("joins RTPs that do not match",
                 "both need the same 'bytes' and 'sync', and no DMA");
        }
        if (from == nullptr && to == nullptr && !design_.ios[net.from.node].supply) {
            fail("passes an endless input straight to an output, so it never ends",
                 "give the input a 'file', or put a kernel between them");
        }
    }

    Design& design_;
    Diagnostics& diagnostics_;
    const Terminals& terminals_;
    std::map<Terminal, std::string> net_of_;
};

}  // namespace

void read_nets(const Reading& reading, const Terminals& terminals) {
    NetReader reader(reading, terminals);
    const std::size_t before = reading.diagnostics.error_count();
    read_entries(reading.root.find("nets"), false, reading.scope, reading.diagnostics,
                 [&](const Entry& entry) { reader.read(entry); });
    // A faulty net, or a misspelt 'nets', leaves loose ends that are no fault of their own.
    const bool nets_are_known = reading.root.find("nets") != nullptr || before == 0;
    if (nets_are_known && reading.diagnostics.error_count() == before) reader.report_loose_ends();
}

}  // namespace aiestall
