#include "sim/input/graph/yaml/packet_switches.h"

#include <fmt/format.h>

#include <numeric>

#include "sim/input/common/keywords.h"
#include "sim/support/wording.h"

namespace aiestall {

PacketSwitches::PacketSwitches(const Reading& reading) : diagnostics_(reading.diagnostics) {
    read_entries(reading.root.find("packet_switches"), false, reading.scope, diagnostics_,
                 [&](const Entry& entry) { read_switch(entry, reading.design); });
}

void PacketSwitches::read_switch(const Entry& entry, const Design& design) {
    if (std::ranges::count(design.kernels, entry.name, &KernelNode::name) +
            std::ranges::count(design.ios, entry.name, &IoNode::name) +
            std::ranges::count(design.shared_buffers, entry.name, &SharedNode::name) >
        0)
        throw InputError(
            entry.node.key_where,
            fmt::format("the name '{}' is repeated: a kernel, an io or a buffer has it",
                        entry.name),
            "choose another");
    Switch& node = switches_.emplace_back(Switch{entry.name, entry.node.key_where});
    node.splits =
        read_kind(entry.node, "a packet switch", keywords::kPacketSwitchKinds, entry.scope) == 0;
    Fields fields(entry.node, "a packet switch", keywords::kPacketSwitch, entry.scope,
                  diagnostics_);
    const Node* given = fields.find("ids");
    if (given == nullptr) fields.require("ways", "4");
    const std::optional<unsigned> ways = fields.integer("ways", {1, kPacketIdCount});
    std::vector<unsigned> ids(given == nullptr ? ways.value_or(0) : 0);
    std::iota(ids.begin(), ids.end(), 0);
    for (const Node& item : items_of(given)) {
        const auto id = static_cast<unsigned>(read_integer(item, entry.scope, kPacketIds));
        if (std::ranges::count(ids, id) > 0)
            throw InputError(item.where, fmt::format("the id {} is repeated", id),
                             "give each way its own");
        ids.push_back(id);
    }
    fields.abandon_if_faulty();
    if (ids.empty() || ids.size() != ways.value_or(ids.size()))
        throw InputError(given->where, fmt::format("this has {}", counted(ids.size(), "id")),
                         "give one for each of the 'ways'");
    node.ids = std::move(ids);
}

std::string PacketSwitches::name_of(Port port) const {
    const Switch& node = switches_[port.node];
    return fmt::format("{}.{}{}", node.name, node.splits == port.way.has_value() ? "out" : "in",
                       port.way ? std::to_string(*port.way) : "");
}

std::optional<PacketSwitches::Port> PacketSwitches::find(const std::string& name, bool is_source,
                                                         const Location& where) const {
    const std::string owner = name.substr(0, name.rfind('.'));
    const auto node = std::ranges::find(switches_, owner, &Switch::name);
    if (node == switches_.end()) return {};
    if (node->ids.empty()) throw InputError();
    // ADF writes `out[2]`, and `in[0]` for the single port.
    std::string member = name.substr(owner.size());
    std::erase_if(member, [](char letter) { return letter == '[' || letter == ']'; });
    const bool has_ways = node->splits == is_source;
    std::vector<std::string> names;
    for (std::size_t way = 0; way < (has_ways ? node->ids.size() : 1); ++way) {
        const Port port{static_cast<std::size_t>(node - switches_.begin()),
                        has_ways ? std::optional(way) : std::nullopt};
        names.push_back(name_of(port));
        if (owner + member == names.back() || (!has_ways && owner + member == names.back() + '0'))
            return port;
    }
    throw InputError(where, fmt::format("'{}' cannot follow '{}'", name, is_source ? "from" : "to"),
                     "there it is " + join(names, " or ", 4));
}

void PacketSwitches::connect(const std::string& net, const Location& where, const End& from,
                             const End& to) {
    if (const Port* port = std::get_if<Port>(&from)) connected_.insert(*port);
    if (const Port* port = std::get_if<Port>(&to);
        port != nullptr && !connected_.insert(*port).second)
        throw InputError(where, fmt::format("'{}' is already on a net", name_of(*port)),
                         "an input has one source; a pktmerge joins several");
    hops_.push_back({net, where, from, to});
}

void PacketSwitches::follow(const Hop& hop, Net net, std::size_t depth, std::vector<Net>& found,
                            std::set<const Hop*>& used) const {
    if (depth > switches_.size())
        throw InputError(hop.where, fmt::format("net '{}' leads packets round in a ring", hop.name),
                         "check its ends");
    used.insert(&hop);
    const Port* to = std::get_if<Port>(&hop.to);
    if (to == nullptr) {
        net.to = std::get<Terminal>(hop.to);
        return found.push_back(std::move(net));
    }
    const Switch& node = switches_[to->node];
    if (to->way && !net.packet) net.packet = node.ids[*to->way];
    if (node.splits && net.packet && std::ranges::count(node.ids, *net.packet) == 0)
        throw InputError(node.where,
                         fmt::format("'{}' has no way for the id {} of net '{}'", node.name,
                                     *net.packet, net.name),
                         "a packet keeps the id that it first gets; add it to 'ids'");
    for (const Hop& next : hops_) {
        const Port* start = std::get_if<Port>(&next.from);
        if (start == nullptr || start->node != to->node) continue;
        Net onward = net;
        if (start->way) onward.packet = node.ids[*start->way];
        if (net.packet && net.packet != onward.packet) continue;
        if (start->way) {
            onward.name = next.name;
            onward.where = next.where;
        }
        follow(next, std::move(onward), depth + 1, found, used);
    }
}

std::vector<Net> PacketSwitches::nets() const {
    for (std::size_t node = 0; node < switches_.size(); ++node) {
        for (std::size_t way = 0; way <= switches_[node].ids.size(); ++way) {
            const Port port{node,
                            way < switches_[node].ids.size() ? std::optional(way) : std::nullopt};
            if (!connected_.contains(port))
                throw InputError(switches_[node].where,
                                 fmt::format("'{}' is not connected", name_of(port)),
                                 "add a net for it, or give the switch fewer 'ways'");
        }
    }
    std::vector<Net> found;
    std::set<const Hop*> used;
    for (const Hop& hop : hops_) {
        if (const Terminal* source = std::get_if<Terminal>(&hop.from))
            follow(hop, {.name = hop.name, .where = hop.where, .from = *source, .dma = true}, 0,
                   found, used);
    }
    for (const Hop& hop : hops_) {
        if (!used.contains(&hop))
            throw InputError(hop.where, fmt::format("no packet takes net '{}'", hop.name),
                             "a packet keeps the id that it first gets; check the switches' 'ids'");
    }
    return found;
}

}  // namespace aiestall
