#include "sim/explore/placement/source_edits.h"

#include <cmath>
#include "sim/explore/placement/pair_costs.h"
#include "sim/explore/trials/reliefs.h"

namespace aiestall {

std::vector<Edits> promising_source_edits(const FrontEnd& design, const Image& image, Tile tile,
                                          std::size_t most) {
    const std::vector<SourceLayout> layouts = design.layouts_for(tile);
    if (layouts.empty()) return {};
    Image known = image;
    end_guessed_conflicts(known);
    const PairCosts costs(known);
    const auto cost_with = [&](const std::map<BufferId, Bytes>& addresses) {
        MemoryPlan plan = MemoryPlan::as_placed(known);
        for (const auto& [id, address] : addresses) {
            plan.vacate(id);
            plan.occupy(id, {known.buffers[id].tile, address});
        }
        double cost = 0;
        for (const BufferId id : known.buffers.ids()) cost += costs.of(plan, id);
        return std::llround(cost);
    };
    const auto given = cost_with({});
    // Of those that cost the same, the first is the smallest change.
    std::map<long long, Edit> by_cost;
    for (const SourceLayout& layout : layouts)
        by_cost.try_emplace(cost_with(layout.addresses), layout.change);
    std::vector<Edits> best;
    for (const auto& [cost, change] : by_cost) {
        if (cost < given && best.size() < most) best.push_back({change});
    }
    return best;
}

}  // namespace aiestall
