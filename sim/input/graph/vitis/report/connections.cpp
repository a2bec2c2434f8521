#include "sim/input/graph/vitis/report/connections.h"

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <set>

#include "sim/support/draft.h"

namespace aiestall {
namespace {

using namespace draft;
std::set<std::int64_t> packet_ids(const ReportIndex::Port& port) {
    std::set<std::int64_t> ids;
    for (const Node& id : rows_of(member(port.mapping, "dmaInfo"), "packetID"))
        ids.insert(integer(id));
    return ids;
}

/// The nets that leave the packet blocks behind `net`.
void add_exits(const ReportedConnection& net, const std::vector<ReportedConnection>& nets,
               std::set<const ReportedConnection*>& seen,
               std::vector<const ReportedConnection*>& exits) {
    if (!seen.insert(&net).second) return;
    if (!net.to->block->switches_packets()) return exits.push_back(&net);
    for (const ReportedConnection& next : nets) {
        if (next.from->block == net.to->block) add_exits(next, nets, seen, exits);
    }
}

/// Nothing if a packet's id or size is unknown.
std::optional<std::vector<ReportedConnection>> ways_from(
    const ReportedConnection& entry, const std::vector<ReportedConnection>& nets) {
    std::set<const ReportedConnection*> seen;
    std::vector<const ReportedConnection*> exits;
    add_exits(entry, nets, seen, exits);
    std::vector<ReportedConnection> ways;
    for (const ReportedConnection* exit : exits) {
        const bool from_buffer = entry.from->kind == "mem";
        if (!from_buffer && (entry.from->block->kind != "plio" || exit->to->kind != "mem"))
            return {};
        if (!exit->to->block->is_kernel() && exit->to->block->kind != "plio") return {};
        const std::set<std::int64_t> sent = packet_ids(*entry.from);
        const std::set<std::int64_t> taken = packet_ids(*exit->to);
        if ((sent.empty() || exits.size() > 1) && taken.empty()) return {};
        for (const std::int64_t id : sent.empty() ? taken : sent) {
            if (taken.empty() || taken.contains(id))
                ways.push_back({from_buffer && exits.size() == 1 ? entry.row : exit->row,
                                entry.from, exit->to, id});
        }
    }
    return ways.empty() ? std::nullopt : std::optional(ways);
}

}  // namespace

std::vector<ReportedConnection> connections_of(const Node& report, const ReportIndex& index) {
    std::vector<ReportedConnection> nets;
    for (const Node& row : required(report, "nets").children) {
        if (!text_at(row, "srcPort").starts_with("ps_") &&
            !text_at(row, "dstPort").starts_with("ps_"))
            nets.push_back({&row, &index.end_of(row, "srcPort"), &index.end_of(row, "dstPort")});
    }
    // The nets that packet blocks join are modelled together, or not at all.
    boost::disjoint_sets_with_storage<> groups(nets.size());
    std::map<const ReportIndex::Block*, std::size_t> first_nets;
    for (std::size_t net = 0; net < nets.size(); ++net) {
        for (const ReportIndex::Port* end : {nets[net].from, nets[net].to}) {
            if (end->block->switches_packets())
                groups.union_set(net, first_nets.try_emplace(end->block, net).first->second);
        }
    }
    std::map<std::size_t, std::vector<ReportedConnection>> ways;
    std::set<std::size_t> unknown;
    for (std::size_t net = 0; net < nets.size(); ++net) {
        if (nets[net].from->block->switches_packets() || !nets[net].to->block->switches_packets())
            continue;
        if (const auto found = ways_from(nets[net], nets)) {
            ways[net] = *found;
        } else {
            unknown.insert(groups.find_set(net));
        }
    }
    std::vector<ReportedConnection> all;
    for (std::size_t net = 0; net < nets.size(); ++net) {
        const bool is_plain =
            !nets[net].from->block->switches_packets() && !nets[net].to->block->switches_packets();
        if (is_plain || unknown.contains(groups.find_set(net))) {
            all.push_back(nets[net]);
        } else {
            all.insert(all.end(), ways[net].begin(), ways[net].end());
        }
    }
    return all;
}

}  // namespace aiestall
