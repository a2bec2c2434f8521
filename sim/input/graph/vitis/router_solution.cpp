#include "sim/input/graph/vitis/router_solution.h"

#include <cstdio>
#include <set>

#include "sim/support/draft.h"

namespace aiestall {
namespace {

/// `<S|M>_<port>_ch<n>_C<column>[_R<row>]`, an input or an output of a switch.
struct SwitchPort {
    bool is_output = false;
    std::string port;
    int channel = 0;
    Tile tile;
    bool is_in_shim = false;

    [[nodiscard]] bool is(std::string_view word) const {
        return port.find(word) != std::string::npos;
    }
    [[nodiscard]] RouteEnd as_end() const {
        return {is_in_shim  ? RouteEnd::Kind::shim
                : is("DMA") ? RouteEnd::Kind::dma
                            : RouteEnd::Kind::core,
                tile, channel};
    }
};

SwitchPort parse_port(const Node& node) {
    const std::size_t tail = node.text.rfind("_ch");
    SwitchPort port{node.text.starts_with("M_"), node.text.substr(0, tail)};
    const int fields = tail == std::string::npos
                           ? 0
                           : std::sscanf(&node.text[tail], "_ch%4d_C%4d_R%4d", &port.channel,
                                         &port.tile.column, &port.tile.row);
    if (fields < 2)
        throw InputError(node.where, fmt::format("'{}' is not a port of a switch", node.text),
                         "one reads like M_NORTH_ch1_C11_R0; is the file as Vitis wrote it?");
    port.is_in_shim = fields == 2;
    return port;
}

void add_route(const Node& leaf, const std::map<std::string, const Node*>& feeder,
               RoutesBySink& routes) {
    const SwitchPort end = parse_port(leaf);
    FoundRoute found;
    std::string path;
    SwitchPort start = end;
    std::set<std::string> seen{leaf.text};
    for (auto before = feeder.find(leaf.text);
         before != feeder.end() && seen.insert(before->second->text).second;
         before = feeder.find(before->second->text)) {
        start = parse_port(*before->second);
        if (!start.is_output) continue;
        found.fifos += start.is("FIFO") ? 1 : 0;
        for (const char* direction : {"NORTH", "SOUTH", "EAST", "WEST"}) {
            if (start.is(direction)) path.insert(path.begin(), direction[0]);
        }
    }
    Node from = draft::tile(start.tile, leaf.where);
    if (start.is_in_shim) from.children[1].text = "shim";
    found.route = draft::map({{"from", from}}, leaf.where);
    if (!path.empty()) draft::add(found.route, "path", draft::text(path, leaf.where));
    found.start = start.as_end();
    routes.emplace(end.as_end(), found);
}

}  // namespace

RoutesBySink read_router_solution(const std::filesystem::path& path) {
    RoutesBySink routes;
    const Node root = draft::load_json(path, "a router's solution");
    for (const Node& net : root.children) {
        const std::vector<Node>& edges = draft::required(net, "tree").children;
        std::map<std::string, const Node*> feeder;
        std::set<std::string> inner;
        for (const Node& edge : edges) {
            if (edge.children.size() != 2)
                throw InputError(edge.where, "an edge is a pair of ports",
                                 "is the file as Vitis wrote it?");
            feeder[edge.children[1].text] = edge.children.data();
            inner.insert(edge.children[0].text);
        }
        for (const Node& edge : edges) {
            if (!inner.contains(edge.children[1].text)) add_route(edge.children[1], feeder, routes);
        }
    }
    return routes;
}

}  // namespace aiestall
