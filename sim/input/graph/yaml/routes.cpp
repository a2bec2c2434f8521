#include "sim/input/graph/yaml/routes.h"

#include "sim/input/common/keywords.h"

namespace aiestall {
namespace {

GivenRoute read_route(const Node& node, const Scope& scope, const Device& device,
                      Diagnostics& diagnostics) {
    Fields fields(node, "a route", keywords::kRoute, scope, diagnostics);
    const Node* from = fields.require("from", "[24, shim]");
    fields.abandon_if_faulty();
    GivenRoute route;
    route.starts_in_shim =
        from->is_list() && from->children.size() == 2 && fold(from->children[1].text) == "shim";
    route.from = route.starts_in_shim
                     ? Tile{static_cast<int>(read_integer(from->children[0], scope,
                                                          {0, device.columns - std::int64_t{1}}))}
                     : read_tile(*from, scope, device);
    route.path = fold(fields.read("path", read_text).value_or(""));
    if (route.path.find_first_not_of("nsew") != std::string::npos) {
        throw InputError(fields.find("path")->where, "a path has only the letters N, S, E and W",
                         "give one for each step from switch to switch, as in NNE");
    }
    return route;
}

}  // namespace

void read_wiring(Fields& fields, const Device& device, std::vector<Net>& branches,
                 Diagnostics& diagnostics) {
    const auto route = fields.read("route", [&](const Node& node, const Scope& scope) {
        return read_route(node, scope, device, diagnostics);
    });
    if (route && branches.size() > 1)
        throw InputError(fields.find("route")->where, "a route leads to one receiver",
                         "write a net for each receiver, all with the same 'from'");
    fields.read("channels", [&](const Node& node, const Scope& scope) {
        Fields ends(node, "a net's channels", keywords::kChannels, scope, diagnostics);
        for (Net& net : branches) {
            net.from_channel = ends.integer("from", {0, 15});
            net.to_channel = ends.integer("to", {0, 15});
        }
        return true;
    });
    for (Net& net : branches) net.route = route;
}

}  // namespace aiestall
