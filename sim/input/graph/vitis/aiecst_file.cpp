#include <algorithm>

#include <map>
#include <set>
#include "sim/input/graph/vitis/aiecst.h"
#include "sim/support/draft.h"

namespace aiestall {
namespace {

using Keys = std::vector<std::string>;

/// Also restores the spelling of a key that differs only in letter case.
void check_keys(Node& map, const Keys& known, Diagnostics& diagnostics) {
    if (!map.is_map())
        return diagnostics.error(map.where, "expected an object here",
                                 "it may have " + join(known, ", "));
    std::set<std::string> scalars;
    for (Node& member : map.children) {
        const auto found = std::ranges::find(known, fold(member.key), fold);
        if (found != known.end()) {
            member.key = *found;
            // A second value of these would be lost; all else that is repeated is kept.
            if (member.is_scalar() && !scalars.insert(member.key).second &&
                !member.key.ends_with("_nodes") && !member.key.ends_with("_ports") &&
                !member.key.ends_with("_memories"))
                diagnostics.error(member.key_where,
                                  fmt::format("the key '{}' is repeated", member.key), "keep one");
        } else {
            diagnostics.error(member.key_where, fmt::format("unknown key '{}'", member.key),
                              suggest(member.key, known, "keys"));
        }
    }
}

/// The keys inside a member of a node or a port.
void check_rule(Node& rule, Diagnostics& diagnostics) {
    static const Keys kLocation{"column", "row", "bankId", "offset"};
    static const std::map<std::string, Keys> kInside{
        {"tile", {"column", "row", "tile_type"}},
        {"shim", {"column", "channel"}},
        {"reserved_memory", kLocation},
        {"buffers", kLocation},
        {"memTileBufferInfo", kLocation},
        {"tile_src_info", {"file", "line", "column"}},
        {"dma_fifos", {"tile_type", "column", "row", "size", "offset", "bankId"}},
        {"stream_fifos", {"tile_type", "column", "row", "channel"}}};
    const auto keys = kInside.find(rule.key);
    if (keys == kInside.end()) return;
    const bool has_several = rule.is_list() || (rule.is_map() && rule.key.ends_with("_fifos"));
    for (Node& item : has_several ? std::span(rule.children) : std::span(&rule, 1))
        check_keys(item, keys->second, diagnostics);
}

void check_group(Node& group, Diagnostics& diagnostics) {
    if (group.is_list()) {
        for (Node& item : group.children) {
            item.key = group.key;
            check_group(item, diagnostics);
        }
    } else if (group.key == "areaGroup") {
        check_keys(group,
                   {"name", "nodeGroup", "tileGroup", "shimGroup", "memTileGroup", "memGroup",
                    "contain_routing", "exclusive_routing", "exclusive_placement",
                    "exclude_routing", "exclude_placement", "exclude", "issoft"},
                   diagnostics);
    } else if (group.key == "isomorphicGraphGroup") {
        check_keys(group, {"name", "referenceGraph", "stampedGraphs"}, diagnostics);
    }
}

}  // namespace

Node load_aiecst(const std::filesystem::path& path, Diagnostics& diagnostics) {
    Node root = draft::load_json(path, "a constraints file");
    check_keys(root, {"NodeConstraints", "PortConstraints", "GlobalConstraints"}, diagnostics);
    const Keys relations{"colocated_nodes", "not_colocated_nodes", "colocated_reserved_memories",
                         "not_colocated_reserved_memories"};
    for (Node& part : root.children) {
        if (part.key == "GlobalConstraints") {
            check_keys(part, {"areaGroup", "isomorphicGraphGroup"}, diagnostics);
            for (Node& group : part.children) check_group(group, diagnostics);
            continue;
        }
        Keys keys = part.key == "NodeConstraints" ? Keys{"tile", "shim", "reserved_memory"}
                                                  : Keys{"buffers",
                                                         "memTileBufferInfo",
                                                         "colocated_ports",
                                                         "not_colocated_ports",
                                                         "exclusive_colocated_ports",
                                                         "fifo_locations"};
        keys.insert(keys.end(), relations.begin(), relations.end());
        if (!part.is_map()) check_keys(part, {"a name for each of its members"}, diagnostics);
        for (Node& entry : part.children) {
            std::erase_if(entry.children, [](const Node& member) {
                return member.key.ends_with("src_info") && member.key != "tile_src_info";
            });
            Keys own =
                entry.key == "fifo_locations_records" ? Keys{"dma_fifos", "stream_fifos"} : keys;
            own.emplace_back("tile_src_info");
            check_keys(entry, own, diagnostics);
            for (Node& rule : entry.children) check_rule(rule, diagnostics);
        }
    }
    return root;
}

}  // namespace aiestall
