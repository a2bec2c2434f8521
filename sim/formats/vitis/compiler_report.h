#pragma once

#include <map>

#include "sim/formats/vitis/profile.h"
#include "sim/formats/vitis/router_solution.h"

namespace aiestall {

/// What the other files of a build add to its compiler report.
struct BuildExtras {
    std::optional<Node> array_mhz;
    std::map<std::string, Node> port_mhz;
    RoutesBySink routes;
    Profiles profiles;
};

/// Translates `compiler_report.json` into a design's tree, and warns of what that cannot hold.
[[nodiscard]] Node read_compiler_report(const Node& report, const BuildExtras& extras,
                                        Diagnostics& diagnostics);

/// Gives `design` the `device`, and any `hardware`, that the report was compiled for.
void add_device(const Node& report, Node& design, Diagnostics& diagnostics);

}  // namespace aiestall
