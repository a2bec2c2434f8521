#include "sim/mapping/floorplan/floorplanner.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "sim/mapping/floorplan/clusters.h"
#include "sim/mapping/floorplan/winding_path.h"
#include "sim/support/diagnostics.h"
#include "sim/support/wording.h"

namespace aiestall {
namespace {

using Density = FloorplanStyle::Density;

// Costs count switches on a route. Ties outweigh all routes.
constexpr double kWrongCarrier = 1e6;
constexpr double kTieStep = 1e4;
constexpr double kTieAcrossTheGrain = 2e3;
constexpr double kCrowding = 3;
constexpr double kLackingNeighbour = 0.6;
constexpr double kIoStep = 0.5;
constexpr double kSlight = 1e-3;

constexpr std::size_t kLeadsCompared = 6;
constexpr std::size_t kLargestToCompare = 32;
constexpr std::size_t kTilesTriedForAFollower = 8;

std::size_t core_count(const Netlist& netlist) {
    return std::ranges::count(netlist.nodes, Tile::Kind::compute, &Netlist::Node::kind);
}

int distance_to(int value, int least, int most) {
    return std::abs(value - std::clamp(value, least, most));
}

/// Seats one cluster after another: as a stamp of the last of its kind, or else core by core.
class Floorplanner {
public:
    Floorplanner(const Netlist& netlist, const FloorplanStyle& style)
        : netlist_(netlist),
          device_(*netlist.device),
          style_(style),
          seating_(netlist, style.counts_room),
          nets_(netlist.nodes.size()) {
        for (const Netlist::Net& net : netlist.nets) {
            for (const std::size_t node : net.nodes) nets_[node].push_back(&net);
        }
        choose_columns();
    }

    Floorplan run() {
        for (std::size_t node = 0; node < netlist_.nodes.size(); ++node) {
            if (netlist_.nodes[node].tile) seating_.seat_anyway(node, *netlist_.nodes[node].tile);
        }
        const std::vector<Cluster> clusters = clusters_of(netlist_, seating_);
        std::map<std::size_t, const Cluster*> models;
        const WindingPath path(netlist_, style_.density == Density::wound_along_rows);
        for (const Cluster& cluster : clusters) {
            const Cluster*& model = models[cluster.kind];
            members_ = &cluster.nodes;
            if (style_.density >= Density::wound_along_rows && path.seat(cluster, seating_))
                continue;
            if (model != nullptr && cluster.nodes.size() > 1 && stamp(*model)) continue;
            grow();
            model = &cluster;
        }
        seat_shared_buffers();
        Floorplan plan;
        for (std::size_t node = 0; node < netlist_.nodes.size(); ++node)
            plan.push_back(*seating_.tile_of(node));
        untangle(netlist_, clusters, plan);
        return plan;
    }

private:
    using Offers = std::vector<std::pair<double, Tile>>;
    /// Where the ends of a net lie so far, by columns and levels.
    struct Pull {
        const Netlist::Net* net = nullptr;
        int west = INT32_MAX;
        int east = -1;
        int bottom = INT32_MAX;
        int top = -1;
    };

    [[nodiscard]] bool is_packed() const { return style_.density >= Density::packed_by_rows; }

    /// As many as its cores and its ios need, above the middle of the PL interface.
    void choose_columns() {
        const auto cores = static_cast<int>(core_count(netlist_));
        unsigned channels = 0;
        for (const Netlist::Net& net : netlist_.nets) channels += net.plio_channels;
        const int wanted =
            is_packed()
                ? std::max(
                      divide_up<int>(cores, static_cast<int>(device_.rows)),
                      static_cast<int>(std::min(channels / std::max(device_.switch_north_links, 1U),
                                                device_.plio_columns)))
            : style_.density == Density::roomy ? 2 * cores
                                               : cores;
        width_ = std::clamp(wanted, 1, netlist_.columns);
        const int middle =
            device_.plio_columns > 0
                ? static_cast<int>(device_.plio_first_column + device_.plio_columns / 2)
                : 0;
        first_column_ = std::clamp(middle - width_ / 2, 0, netlist_.columns - width_);
    }

    [[nodiscard]] std::vector<Pull> pulls_on(std::size_t node) const {
        std::vector<Pull> pulls;
        for (const Netlist::Net* net : nets_[node]) {
            Pull& pull = pulls.emplace_back(Pull{net});
            const auto include = [&](int column, int level) {
                pull = {net, std::min(pull.west, column), std::max(pull.east, column),
                        std::min(pull.bottom, level), std::max(pull.top, level)};
            };
            for (const int column : net->columns) include(column, 0);
            for (const std::size_t end : net->nodes) {
                if (const std::optional<Tile>& tile = seating_.tile_of(end))
                    include(tile->column, device_.level_of(*tile));
            }
        }
        return pulls;
    }

    [[nodiscard]] double route_cost(const Pull& pull, Tile tile) const {
        const int level = device_.level_of(tile);
        if (pull.east >= 0)
            return distance_to(tile.column, pull.west, pull.east) +
                   distance_to(level, pull.bottom, pull.top);
        if (pull.net->plio_channels > 0) {
            const auto first = static_cast<int>(device_.plio_first_column);
            return kIoStep * distance_to(tile.column, first,
                                         first + static_cast<int>(device_.plio_columns) - 1);
        }
        int nearest = pull.net->has_gmio ? netlist_.columns : 0;
        for (const int column : device_.noc_columns)
            nearest = std::min(nearest, std::abs(column - tile.column));
        return kIoStep * nearest;
    }

    [[nodiscard]] double crowding_at(Tile tile) const {
        double cost = 0;
        for (const auto& [east, north] : {std::pair(1, 0), {-1, 0}, {0, 1}, {0, -1}}) {
            const Tile neighbour{tile.column + east, tile.row + north};
            const std::optional<std::size_t> other = seating_.occupant_of(neighbour);
            if (!seating_.has_core_tile(neighbour)) cost += kLackingNeighbour;
            if (other && std::ranges::count(*members_, *other) == 0) cost += kCrowding;
        }
        return cost;
    }

    /// All that does not depend on the cores to which it is tied.
    [[nodiscard]] double site_cost(const std::vector<Pull>& pulls, Tile tile) const {
        const auto rows = static_cast<int>(device_.rows);
        const int outside = distance_to(tile.column, first_column_, first_column_ + width_ - 1);
        const int column = tile.column - first_column_;
        const int rank = outside > 0 ? (width_ + outside) * rows + tile.row
                         : style_.density == Density::packed_by_columns
                             ? column * rows + tile.row
                             : tile.row * width_ + column;
        double routes = 0;
        for (const Pull& pull : pulls) routes += route_cost(pull, tile);
        if (is_packed()) return rank + kSlight * routes;
        return routes + kIoStep * (tile.row + outside) + kSlight * rank +
               (style_.density == Density::roomy ? crowding_at(tile) : 0);
    }

    [[nodiscard]] double tie_cost(std::size_t node, Tile tile) const {
        double cost = 0;
        for (const Netlist::Tie* tie : seating_.ties_of(node)) {
            const std::optional<Tile>& other =
                seating_.tile_of(tie->from == node ? tie->to : tie->from);
            if (!other) continue;
            const int across = std::abs(tile.column - other->column);
            const int up = std::abs(tile.row - other->row);
            const bool should_share =
                style_.shares_memory || tie->kind != Netlist::Tie::Kind::may_share;
            if (seating_.common_memories(tile, *other).empty() == should_share)
                cost += kWrongCarrier;
            cost +=
                kTieStep * (across + up) +
                kTieAcrossTheGrain * (style_.density == Density::packed_by_columns ? across : up);
        }
        return cost;
    }

    /// The free tiles, the cheapest first.
    template <class Cost>
    [[nodiscard]] Offers offers_by(const Cost& cost) const {
        Offers offers;
        for (int row = 0; std::cmp_less(row, device_.rows); ++row) {
            for (int column = 0; column < netlist_.columns; ++column) {
                if (!seating_.occupant_of({column, row}))
                    offers.emplace_back(cost(Tile{column, row}), Tile{column, row});
            }
        }
        std::ranges::stable_sort(offers, {}, &Offers::value_type::first);
        return offers;
    }

    /// The cores from `node` to the end of its cascade.
    [[nodiscard]] std::size_t cascade_from(std::size_t node) const {
        for (const Netlist::Tie* tie : seating_.ties_of(node)) {
            if (tie->kind == Netlist::Tie::Kind::cascade && tie->from == node &&
                !seating_.tile_of(tie->to))
                return 1 + cascade_from(tie->to);
        }
        return 1;
    }

    /// The longest cascade of free tiles that starts at `tile`.
    std::size_t free_cascade_at(Tile tile, std::map<Tile, std::size_t>& known) const {
        if (!seating_.has_core_tile(tile) || seating_.occupant_of(tile)) return 0;
        if (const auto found = known.find(tile); found != known.end()) return found->second;
        std::size_t longest = 0;
        for (const Tile next : device_.cascade_targets(tile))
            longest = std::max(longest, free_cascade_at(next, known));
        return known[tile] = 1 + longest;
    }

    [[nodiscard]] Offers offers_for(std::size_t node) const {
        const std::vector<Pull> pulls = pulls_on(node);
        Offers offers =
            offers_by([&](Tile tile) { return site_cost(pulls, tile) + tie_cost(node, tile); });
        std::map<Tile, std::size_t> known;
        if (const std::size_t length = cascade_from(node); length > 1)
            std::erase_if(offers, [&](const auto& offer) {
                return free_cascade_at(offer.second, known) < length;
            });
        return offers;
    }

    /// Seats the members from `index` on, and goes back where one finds no tile. Returns their
    /// cost.
    std::optional<double> follow(std::size_t index) {
        if (index == members_->size()) return 0;
        if (steps_left_ == 0) return {};
        --steps_left_;
        const std::size_t node = (*members_)[index];
        std::size_t tried = 0;
        for (const auto& [cost, tile] : offers_for(node)) {
            if (!seating_.seat(node, tile)) continue;
            if (const std::optional<double> rest = follow(index + 1)) return cost + *rest;
            seating_.keep_first(seating_.count() - 1);
            if (++tried == kTilesTriedForAFollower) break;
        }
        if (tried == 0 && index >= furthest_) furthest_ = index;
        return {};
    }

    void grow() {
        const std::vector<std::size_t>& nodes = *members_;
        const std::size_t before = seating_.count();
        const std::size_t leads =
            nodes.size() > 1 && nodes.size() <= kLargestToCompare ? kLeadsCompared : 1;
        std::size_t patience = 2000 + 20 * nodes.size();
        std::vector<std::pair<double, Floorplan>> found;
        furthest_ = 0;
        for (const auto& [cost, tile] : offers_for(nodes.front())) {
            if (found.size() == leads || patience == 0) break;
            if (!seating_.seat(nodes.front(), tile)) continue;
            const std::size_t allowed = steps_left_ = std::min(patience, 4 * nodes.size());
            if (const std::optional<double> rest = follow(1)) {
                found.emplace_back(cost + *rest, Floorplan{});
                for (const std::size_t node : nodes)
                    found.back().second.push_back(*seating_.tile_of(node));
            }
            patience -= allowed - steps_left_;
            seating_.keep_first(before);
        }
        if (found.empty()) give_up(nodes[furthest_]);
        const Floorplan& best =
            std::ranges::min_element(found, {}, &std::pair<double, Floorplan>::first)->second;
        for (std::size_t index = 0; index < nodes.size(); ++index)
            seating_.seat_anyway(nodes[index], best[index]);
    }

    /// The ties of `nodes` that share memory, once they are seated.
    [[nodiscard]] std::size_t shared_ties(const std::vector<std::size_t>& nodes) const {
        std::size_t count = 0;
        for (const std::size_t node : nodes) {
            for (const Netlist::Tie* tie : seating_.ties_of(node))
                count += seating_.common_memories(*seating_.tile_of(tie->from),
                                                  *seating_.tile_of(tie->to))
                                 .empty()
                             ? 0
                             : 1;
        }
        return count;
    }

    bool stamp(const Cluster& model) {
        const std::vector<std::size_t>& nodes = *members_;
        const Tile lead = *seating_.tile_of(model.nodes.front());
        const auto shifted = [&](std::size_t index, Tile origin) {
            const Tile own = *seating_.tile_of(model.nodes[index]);
            return Tile{origin.column + own.column - lead.column, origin.row + own.row - lead.row};
        };
        std::vector<std::vector<Pull>> pulls;
        pulls.reserve(nodes.size());
        for (const std::size_t node : nodes) pulls.push_back(pulls_on(node));
        const Offers offers = offers_by([&](Tile origin) {
            double cost = 0;
            for (std::size_t index = 0; index < nodes.size(); ++index)
                cost += site_cost(pulls[index], shifted(index, origin));
            return cost;
        });
        const std::size_t before = seating_.count();
        for (const auto& offer : offers) {
            std::size_t index = 0;
            while (index < nodes.size() &&
                   seating_.seat(nodes[index], shifted(index, offer.second)))
                ++index;
            if (index == nodes.size() && shared_ties(nodes) == shared_ties(model.nodes))
                return true;
            seating_.keep_first(before);
        }
        return false;
    }

    void seat_shared_buffers() {
        std::vector<std::size_t> open;
        for (std::size_t node = 0; node < netlist_.nodes.size(); ++node) {
            if (!seating_.tile_of(node)) open.push_back(node);
        }
        std::ranges::stable_sort(open, std::greater{}, [&](std::size_t node) {
            return netlist_.nodes[node].needs.front().all_bytes();
        });
        for (const std::size_t node : open) {
            const std::vector<Pull> pulls = pulls_on(node);
            Offers offers;
            for (int level = 1; std::cmp_less_equal(level, device_.memory_tile_rows); ++level) {
                for (int column = 0; column < netlist_.columns; ++column) {
                    auto& [cost, tile] = offers.emplace_back(
                        kSlight * std::abs(column - first_column_), device_.tile_at(column, level));
                    for (const Pull& pull : pulls) cost += route_cost(pull, tile);
                }
            }
            std::ranges::stable_sort(offers, {}, &Offers::value_type::first);
            if (std::ranges::none_of(
                    offers, [&](const auto& offer) { return seating_.seat(node, offer.second); }))
                give_up(node);
        }
    }

    [[noreturn]] void give_up(std::size_t index) const {
        const Netlist::Node& node = netlist_.nodes[index];
        std::uint64_t bytes = 0;
        unsigned channels = 0;
        for (const Netlist::Need& need : node.needs) {
            bytes += need.all_bytes();
            channels += need.write_channels + need.read_channels;
        }
        throw InputError(node.where,
                         fmt::format("no floorplan was found: with {} of {} placed, no free tile "
                                     "{}has room in reach for the {} bytes and {} of '{}'",
                                     seating_.count(), netlist_.nodes.size(),
                                     seating_.ties_of(index).empty() && node.areas.empty()
                                         ? ""
                                         : "both suits the constraints and the neighbours, and ",
                                     grouped(bytes), counted(channels, "DMA channel"), node.name),
                         "the search is quick, and does not try everything; give this part its "
                         "tiles yourself, or leave more room");
    }

    const Netlist& netlist_;
    const Device& device_;
    FloorplanStyle style_;
    Seating seating_;
    std::vector<std::vector<const Netlist::Net*>> nets_;  // By node.
    int first_column_ = 0;
    int width_ = 0;
    // Of the cluster at hand.
    const std::vector<std::size_t>* members_ = nullptr;
    std::size_t steps_left_ = 0;
    std::size_t furthest_ = 0;  // The last member that found no tile at all.
};

}  // namespace

std::vector<FloorplanStyle> styles_for(const Netlist& netlist) {
    using enum Density;
    const std::size_t tiles = std::size_t{netlist.device->rows} * netlist.columns;
    const std::size_t cores = core_count(netlist);
    if (2 * cores > tiles)
        return {{packed_by_rows},
                {packed_by_columns},
                {wound_along_rows},
                {wound_along_columns},
                {near},
                {packed_by_rows, true, false}};
    return {{roomy},
            {near},
            {roomy, false},
            {packed_by_columns},
            {packed_by_rows},
            {wound_along_rows},
            {roomy, true, false}};
}

Floorplan plan_floor(const Netlist& netlist, const FloorplanStyle& style) {
    return Floorplanner(netlist, style).run();
}

}  // namespace aiestall
