#include "sim/explore/fifos/fifo_search.h"

#include <algorithm>
#include <functional>
#include <set>
#include <span>

#include "sim/input/graph/volumes.h"

namespace aiestall {
namespace {

constexpr double kTolerance = 1.005;

using Test = std::function<bool(const Depths&)>;

/// Lowers each depth, not below `floor`, until one step less fails `passes`.
void take_back(Depths& depths, const Depths& floor, Words step, const Test& passes) {
    for (bool again = true; std::exchange(again, false);) {
        for (std::size_t net = 0; net < depths.size(); ++net) {
            const auto passes_at = [&](Words steps) {
                Depths lower = depths;
                lower[net] = steps * step;
                return passes(lower);
            };
            Words least = floor[net] / step;
            Words enough = divide_up(depths[net], step);
            if (least >= enough || !passes_at(enough - 1)) continue;
            for (--enough; least < enough;) {
                const Words middle = (least + enough) / 2;
                if (passes_at(middle)) {
                    enough = middle;
                } else {
                    least = middle + 1;
                }
            }
            depths[net] = enough * step;
            again = true;
        }
    }
}

/// Raises one depth toward `wanted`, as far as fits. Returns whether it grew.
bool deepen(FifoTrials& trials, Depths& depths, std::size_t net, Words wanted) {
    const Words step = trials.step();
    const Words before = depths[net];
    for (Words gain = std::min(wanted, trials.deepest()) - std::min(before, trials.deepest());
         gain >= step; gain /= 2) {
        depths[net] = round_up(before + gain, step);
        if (trials.run(depths).fits) return true;
    }
    // With no switch FIFO left, a DMA FIFO may still fit.
    depths[net] = round_up<Words>(trials.design().device.dma_fifo_threshold_words, step);
    if (wanted > before && depths[net] > before && trials.run(depths).fits) return true;
    depths[net] = before;
    return false;
}

/// Takes the ideal depth from as many of `nets` as can do without, half of them at a time.
void keep_needed(std::span<const std::size_t> nets, Depths& ideal, const Test& passes) {
    Depths without = ideal;
    for (const std::size_t net : nets) without[net] = 0;
    if (passes(without)) {
        ideal = without;
    } else if (nets.size() > 1) {
        keep_needed(nets.first(nets.size() / 2), ideal, passes);
        keep_needed(nets.subspan(nets.size() / 2), ideal, passes);
    }
}

}  // namespace

std::optional<Depths> least_depths_to_finish(FifoTrials& trials, const Depths& floor) {
    const Design& design = trials.design();
    std::map<std::string, std::size_t> by_receiver;
    for (std::size_t net = 0; net < design.nets.size(); ++net)
        by_receiver[design.name(design.nets[net].to)] = net;
    Depths depths = trials.given();
    while (!trials.run(depths).finishes()) {
        std::set<std::pair<Words, std::size_t>> full;
        for (const Blockage& wait : trials.run(depths).deadlock.waits) {
            const auto net = by_receiver.find(wait.full_branch);
            // What a finished receiver never takes is a fault of rates, which a FIFO would only
            // hide.
            if (wait.kind != Blockage::Kind::ring) return {};
            if (net != by_receiver.end()) full.emplace(depths[net->second], net->second);
        }
        const auto grows = [&](const auto& entry) {
            return deepen(trials, depths, entry.second,
                          std::max(2 * entry.first, entry.first + trials.step()));
        };
        if (std::ranges::none_of(full, grows)) return {};
    }
    take_back(depths, floor, trials.step(),
              [&](const Depths& lower) { return trials.run(lower).finishes(); });
    for (Words& depth : depths) depth = round_up(depth, trials.step());
    return depths;
}

Depths least_depths_for_throughput(FifoTrials& trials, const Depths& minimum) {
    const Design& design = trials.design();
    const auto period = [&](const Depths& depths, const Depths& ideal = {}) {
        const FifoTrials::Trial& trial = trials.run(depths, ideal);
        return trial.finishes() ? trial.period : std::numeric_limits<double>::infinity();
    };
    const Volumes volumes(design, design.iterations);
    std::vector<std::size_t> nets;
    Depths ideal(minimum.size());
    for (std::size_t net = 0; net < minimum.size(); ++net) {
        if (!trials.takes_fifo(net)) continue;
        nets.push_back(net);
        ideal[net] = round_up(std::min(volumes.arriving_at(design.nets[net].to), trials.deepest()),
                              trials.step());
    }
    const double goal = period(minimum, ideal) * kTolerance;
    if (period(minimum) <= goal) return minimum;
    const Test is_ideal_enough = [&](const Depths& added) {
        return period(minimum, added) <= goal;
    };
    keep_needed(nets, ideal, is_ideal_enough);
    take_back(ideal, Depths(ideal.size()), trials.step(), is_ideal_enough);

    // A real FIFO also has latency, and one in memory has conflicts, so it may need to be deeper.
    Depths best = minimum;
    for (const Words factor : {1, 2, 4}) {
        Depths depths = minimum;
        for (const std::size_t net : nets)
            deepen(trials, depths, net, minimum[net] + factor * ideal[net]);
        if (period(depths) * kTolerance < period(best) || period(depths) <= goal) best = depths;
        if (period(best) <= goal) break;
    }
    const double reached = std::max(goal, period(best));
    take_back(best, minimum, trials.step(),
              [&](const Depths& lower) { return period(lower) <= reached; });
    return best;
}

}  // namespace aiestall
