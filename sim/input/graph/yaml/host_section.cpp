#include <fmt/format.h>

#include "sim/input/common/keywords.h"
#include "sim/input/graph/yaml/sections.h"
#include "sim/support/wording.h"

namespace aiestall {
namespace {

Cycle read_host_cycles(const Node& node, const Scope& scope, const Device& device) {
    const auto nanoseconds =
        static_cast<Picoseconds>(read_integer(node, scope, {0, 1'000'000'000'000}));
    return device.clock.cycles_in(1000 * nanoseconds);
}

/// One time for all the RTPs that the host serves, or a map with one for each name.
void read_rtp_updates(const Node& node, const Reading& reading) {
    Design& design = reading.design;
    std::set<Terminal> connected;
    for (const Net& net : design.nets) connected.insert({net.from, net.to});
    std::map<std::string, Terminal> served;
    for (std::size_t kernel = 0; kernel < design.kernels.size(); ++kernel) {
        for (PortIndex index = 0; index < design.kernels[kernel].function->stack_port(); ++index) {
            const Terminal terminal{Terminal::Kind::kernel, kernel, index};
            const Port& port = *design.port(terminal);
            if (port.kind == Port::Kind::rtp && (port.sync || !port.is_output) &&
                !connected.contains(terminal))
                served[design.name(terminal)] = terminal;
        }
    }
    for (const Node& entry : node.is_map() ? members_of(&node) : std::span(&node, 1)) {
        if (entry.is_absent()) continue;
        const std::string pattern = node.is_map() ? entry.key : "*";
        const Cycle cycles = read_host_cycles(entry, reading.scope, design.device);
        std::vector<std::string> names;
        bool is_known = false;
        for (const auto& [name, terminal] : served) {
            if (!matches(pattern, names.emplace_back(name))) continue;
            is_known = true;
            design.host.rtp_update_cycles[terminal] = cycles;
        }
        if (!is_known)
            throw InputError(
                entry.key_where,
                node.is_map()
                    ? fmt::format("'{}' is no RTP for which a kernel waits on the host", pattern)
                    : "no kernel waits on the host for an RTP",
                names.empty() ? "leave 'rtp_update_ns' out" : suggest(pattern, names, "RTPs"));
    }
}

}  // namespace

void read_host(const Reading& reading) {
    const Node* section = reading.root.find("host");
    if (section == nullptr) return;
    Design& design = reading.design;
    HostNode& host = design.host;
    Fields fields(*section, "the host", keywords::kHost, reading.scope, reading.diagnostics);
    host.where = section->key_where;
    host.gmio_transfer_cycles =
        fields.read("gmio_transfer_ns", [&](const Node& node, const Scope& scope) {
            return read_host_cycles(node, scope, design.device);
        });
    host.iterations_per_transfer =
        fields.integer("iterations_per_transfer", {1, 1'000'000}).value_or(1);
    host.waits = fields.flag("waits");
    if (fields.find("iterations_per_transfer") != nullptr || fields.find("waits") != nullptr)
        fields.require("gmio_transfer_ns", "2000");
    if (const Node* updates = fields.find("rtp_update_ns")) read_rtp_updates(*updates, reading);
    if (!host.gmio_transfer_cycles) return;
    const Location& where = fields.find("gmio_transfer_ns")->key_where;
    if (std::ranges::count(design.ios, IoKind::gmio, &IoNode::kind) == 0)
        throw InputError(where, "the design has no GMIO", "leave 'gmio_transfer_ns' out");
    for (const IoNode& io : design.ios) {
        if (io.kind == IoKind::gmio && io.supply)
            throw InputError(
                where,
                fmt::format("'{}' has 'bytes', but this host moves what the iterations need",
                            io.name),
                "leave one of the two out");
    }
}

}  // namespace aiestall
