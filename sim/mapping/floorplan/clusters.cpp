#include "sim/mapping/floorplan/clusters.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

namespace aiestall {
namespace {

class ClusterFinder {
public:
    ClusterFinder(const Netlist& netlist, const Seating& seating)
        : netlist_(netlist), seating_(seating), is_taken_(netlist.nodes.size()) {}

    std::vector<Cluster> find() {
        std::vector<std::pair<bool, Cluster>> found;
        std::map<std::vector<std::int64_t>, std::size_t> kinds;
        for (std::size_t first = 0; first < netlist_.nodes.size(); ++first) {
            if (!is_waiting(first)) continue;
            std::vector<std::size_t> nodes;
            gather(first, nodes);
            const std::size_t root =
                std::ranges::max(nodes, {}, [&](std::size_t node) { return claim_to_lead(node); });
            for (const std::size_t node : std::exchange(nodes, {})) is_taken_[node] = false;
            gather(root, nodes);
            const bool is_bound = std::ranges::any_of(
                nodes, [&](std::size_t node) { return is_bound_to_tiles(node); });
            const std::size_t kind =
                kinds
                    .try_emplace(is_bound ? std::vector{-1 - static_cast<std::int64_t>(root)}
                                          : fingerprint_of(nodes),
                                 kinds.size())
                    .first->second;
            found.emplace_back(is_bound, Cluster{std::move(nodes), kind});
        }
        std::ranges::stable_sort(found, std::greater{}, [](const auto& entry) {
            return std::pair(entry.first, entry.second.nodes.size());
        });
        std::vector<Cluster> clusters;
        clusters.reserve(found.size());
        for (auto& entry : found) clusters.push_back(std::move(entry.second));
        return clusters;
    }

private:
    using Tie = Netlist::Tie;

    [[nodiscard]] bool is_waiting(std::size_t node) const {
        return !is_taken_[node] && !netlist_.nodes[node].tile &&
               netlist_.nodes[node].kind == Tile::Kind::compute;
    }

    void gather(std::size_t node, std::vector<std::size_t>& nodes) {
        if (!is_waiting(node)) return;
        is_taken_[nodes.emplace_back(node)] = true;
        std::vector<const Tie*> ties = seating_.ties_of(node);
        std::ranges::stable_sort(ties, {}, &Tie::kind);
        for (const Tie* tie : ties) gather(tie->from == node ? tie->to : tie->from, nodes);
        for (const std::vector<std::size_t>& stamp : netlist_.stamps) {
            if (std::ranges::count(stamp, node) == 0) continue;
            for (const std::size_t other : stamp) gather(other, nodes);
        }
    }

    [[nodiscard]] bool is_bound_to_tiles(std::size_t node) const {
        const auto is_bound = [](const Netlist::Need& need) {
            return need.tile || !need.areas.empty();
        };
        const Netlist::Node& own = netlist_.nodes[node];
        return !own.areas.empty() || std::ranges::any_of(own.needs, is_bound) ||
               std::ranges::any_of(seating_.ties_of(node),
                                   [&](const Tie* tie) {
                                       return netlist_.nodes[tie->from].tile ||
                                              netlist_.nodes[tie->to].tile || is_bound(tie->shared);
                                   }) ||
               std::ranges::any_of(netlist_.stamps, [&](const auto& stamp) {
                   return std::ranges::count(stamp, node) > 0;
               });
    }

    /// One that is bound leads; then the head of a cascade, a hub, or the end of a chain.
    [[nodiscard]] std::tuple<bool, bool, std::size_t> claim_to_lead(std::size_t node) const {
        const std::vector<const Tie*>& ties = seating_.ties_of(node);
        const auto has_cascade = [&](std::size_t Tie::*end) {
            return std::ranges::any_of(ties, [&](const Tie* tie) {
                return tie->kind == Tie::Kind::cascade && tie->*end == node;
            });
        };
        std::set<std::size_t> peers;
        for (const Tie* tie : ties) peers.insert(tie->from == node ? tie->to : tie->from);
        return {is_bound_to_tiles(node), has_cascade(&Tie::from) && !has_cascade(&Tie::to),
                peers.size() == 2 ? 0 : peers.size()};
    }

    [[nodiscard]] std::vector<std::int64_t> fingerprint_of(
        const std::vector<std::size_t>& nodes) const {
        std::vector<std::int64_t> words;
        const auto add = [&](const Netlist::Need& need) {
            words.insert(words.end(), {need.bytes, need.halves, need.write_channels,
                                       need.read_channels, need.in_tile_of ? 1 : 0});
        };
        for (const std::size_t node : nodes) {
            words.insert(words.end(), {std::ssize(netlist_.nodes[node].needs),
                                       std::ssize(seating_.ties_of(node))});
            std::ranges::for_each(netlist_.nodes[node].needs, add);
            for (const Tie* tie : seating_.ties_of(node)) {
                words.insert(words.end(), {static_cast<std::int64_t>(tie->kind),
                                           std::ranges::find(nodes, tie->from) - nodes.begin(),
                                           std::ranges::find(nodes, tie->to) - nodes.begin()});
                add(tie->shared);
            }
        }
        return words;
    }

    const Netlist& netlist_;
    const Seating& seating_;
    std::vector<bool> is_taken_;
};

/// Half the way round its ends; an open io lies in the shim below them.
int span_of(const Netlist::Net& net, const Floorplan& plan, const Device& device) {
    int west = INT32_MAX;
    int east = 0;
    int bottom = net.plio_channels > 0 || net.has_gmio || !net.columns.empty() ? 0 : INT32_MAX;
    int top = 0;
    const auto include = [&](int column, int level) {
        west = std::min(west, column);
        east = std::max(east, column);
        bottom = std::min(bottom, level);
        top = std::max(top, level);
    };
    for (const std::size_t node : net.nodes)
        include(plan[node].column, device.level_of(plan[node]));
    for (const int column : net.columns) include(column, 0);
    return east - west + top - bottom;
}

}  // namespace

std::vector<Cluster> clusters_of(const Netlist& netlist, const Seating& seating) {
    return ClusterFinder(netlist, seating).find();
}

void untangle(const Netlist& netlist, const std::vector<Cluster>& clusters, Floorplan& plan) {
    // In ends of nets that are looked at: about a tenth of a second.
    constexpr std::uint64_t kMostWork = 20'000'000;
    std::vector<std::set<const Netlist::Net*>> by_node(netlist.nodes.size());
    for (const Netlist::Net& net : netlist.nets) {
        for (const std::size_t node : net.nodes) by_node[node].insert(&net);
    }
    std::vector<std::vector<const Netlist::Net*>> nets;
    for (const Cluster& cluster : clusters) {
        std::set<const Netlist::Net*> own;
        for (const std::size_t node : cluster.nodes)
            own.insert(by_node[node].begin(), by_node[node].end());
        nets.emplace_back(own.begin(), own.end());
    }
    std::uint64_t work = 0;
    const auto length_of = [&](std::size_t cluster) {
        return std::accumulate(nets[cluster].begin(), nets[cluster].end(), 0,
                               [&](int sum, const Netlist::Net* net) {
                                   work += 1 + net->nodes.size();
                                   return sum + span_of(*net, plan, *netlist.device);
                               });
    };
    const auto trade = [&](std::size_t one, std::size_t other) {
        for (std::size_t index = 0; index < clusters[one].nodes.size(); ++index)
            std::swap(plan[clusters[one].nodes[index]], plan[clusters[other].nodes[index]]);
    };
    for (bool has_gained = true; std::exchange(has_gained, false) && work < kMostWork; ++work) {
        for (std::size_t one = 0; one < clusters.size() && work < kMostWork; ++one) {
            for (std::size_t other = 0; other < one; ++other) {
                if (clusters[one].kind != clusters[other].kind) continue;
                const int before = length_of(one) + length_of(other);
                trade(one, other);
                const bool is_shorter = length_of(one) + length_of(other) < before;
                if (!is_shorter) trade(one, other);
                has_gained = has_gained || is_shorter;
            }
        }
    }
}

}  // namespace aiestall
