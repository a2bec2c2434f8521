#pragma once

#include <vector>

#include "sim/mapping/routing/switch_grid.h"

namespace aiestall {

/// Where a route starts or ends.
struct Pin {
    std::optional<SwitchGrid::Switch> at;  ///< None for an io whose column is open.
    unsigned channels = 0;                 ///< What an io takes of its column's wire `way`.
    SwitchGrid::Way way = SwitchGrid::from_pl;
    bool needs_detour = false;  ///< A sink that its source's switch cannot feed directly.
    std::vector<int> barred_columns;
};

/// A tree of switch crossings. The first is the source's, and each comes after its parent.
struct Route {
    struct Crossing {
        SwitchGrid::Switch at = 0;
        std::size_t parent = 0;
    };
    struct Use {
        SwitchGrid::Wire wire = 0;
        unsigned links = 1;
    };

    std::vector<Crossing> crossings;  ///< Empty if some sink cannot be reached at all.
    std::vector<std::size_t> sinks;   ///< The crossing at which each leaves.
    std::vector<Use> uses;
};

struct RouteRequest {
    Pin source;
    std::vector<Pin> sinks;
    std::optional<Route> given;  ///< It is never ripped up.
};

/// Routes by negotiated congestion (McMurchie and Ebeling, "PathFinder", 1995). Routes may share a
/// wire at a price, which rises until those with another way take it.
class PathFinder {
public:
    PathFinder(const SwitchGrid& grid, const std::vector<RouteRequest>& requests);

    [[nodiscard]] const std::vector<Route>& routes() const { return routes_; }
    /// The overfull wire that was contested the longest, if there is any.
    [[nodiscard]] std::optional<SwitchGrid::Wire> congestion() const;
    [[nodiscard]] unsigned load(SwitchGrid::Wire wire) const { return load_[wire]; }

private:
    struct Step {
        double cost = 0;
        std::optional<SwitchGrid::Way> came;       ///< None where a route enters the array.
        std::optional<std::size_t> from_crossing;  ///< Set on a path's first step off the tree.
    };

    [[nodiscard]] Route find_route(const RouteRequest& request);
    /// Joins the cheapest of the `open` sinks to the tree, and takes it off that list.
    bool grow(Route& route, const RouteRequest& request, std::vector<std::size_t>& open);
    std::size_t trace_back(Route& route, SwitchGrid::Switch at, const Pin& source) const;
    [[nodiscard]] double price(SwitchGrid::Wire wire, unsigned links) const;
    [[nodiscard]] double shim_price(const Pin& open, SwitchGrid::Switch at) const;
    [[nodiscard]] double exit_price(const Pin& sink, SwitchGrid::Switch at) const;
    [[nodiscard]] bool is_overfull(SwitchGrid::Wire wire) const {
        return load_[wire] > capacity_[wire];
    }

    const SwitchGrid& grid_;
    std::vector<Route> routes_;
    std::vector<unsigned> capacity_;
    std::vector<unsigned> load_;
    std::vector<double> history_;
    std::vector<Step> steps_;
    double pressure_ = 0.5;
};

}  // namespace aiestall
