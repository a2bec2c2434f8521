#pragma once

#include <filesystem>
#include <map>

#include "sim/input/graph/vitis/profile.h"
#include "sim/input/graph/vitis/router_solution.h"

namespace aiestall {

/// What the other files of a build add to its compiler report.
struct BuildExtras {
    std::optional<Node> array_mhz;
    std::map<std::string, Node> port_mhz;
    RoutesBySink routes;
    Profiles profiles;
    std::map<Tile, std::filesystem::path> listings;
    std::map<Tile, std::filesystem::path> instruction_profiles;
    std::vector<std::filesystem::path> data_folders;  ///< Where a PLIO's `dataFile` may lie.
};

}  // namespace aiestall
