#include "sim/explore/fifos/fifo_search.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <set>
#include <span>

namespace aiestall {
namespace {

constexpr double kTolerance = 1.005;

using Test = std::function<bool(const Depths&)>;

/// Lowers each depth, not below `floor`, until one step less fails `passes`.
void take_back(const FifoTrials& trials, Depths& depths, const Depths& floor, const Test& passes) {
    for (bool again = true; std::exchange(again, false);) {
        for (std::size_t net = 0; net < depths.size(); ++net) {
            const Words step = trials.queue(net).step;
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
    const Words step = trials.queue(net).step;
    const Words most = trials.queue(net).most;
    const Words before = depths[net];
    for (Words gain = std::min(wanted, most) - std::min(before, most); gain >= step; gain /= 2) {
        depths[net] = round_up(before + gain, step);
        if (trials.fits(depths)) return true;
    }
    // With no switch FIFO left, a DMA FIFO may still fit.
    depths[net] = round_up<Words>(trials.image().device.dma_fifo_threshold_words, step);
    if (trials.counts_words(net) && wanted > before && depths[net] > before && trials.fits(depths))
        return true;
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
    Depths depths = trials.given();
    while (!trials.run(depths).finishes()) {
        std::set<std::pair<Words, std::size_t>> full;
        for (const std::size_t net : trials.run(depths).full_queues) full.emplace(depths[net], net);
        const auto grows = [&](const auto& entry) {
            return deepen(trials, depths, entry.second,
                          std::max(2 * entry.first, entry.first + trials.queue(entry.second).step));
        };
        if (std::ranges::none_of(full, grows)) return {};
    }
    take_back(trials, depths, floor,
              [&](const Depths& lower) { return trials.run(lower).finishes(); });
    for (std::size_t net = 0; net < depths.size(); ++net)
        depths[net] = round_up(depths[net], trials.queue(net).step);
    return depths;
}

Depths least_depths_for_throughput(FifoTrials& trials, const Depths& minimum) {
    const auto period = [&](const Depths& depths, const Depths& ideal = {}) {
        const FifoTrials::Trial& trial = trials.run(depths, ideal);
        return trial.finishes() ? trial.period : std::numeric_limits<double>::infinity();
    };
    std::vector<std::size_t> nets(minimum.size());
    std::iota(nets.begin(), nets.end(), 0);
    // Words can be added for nothing, which shows what there is to gain. Objects cannot, and are
    // tried one by one.
    Depths ideal(minimum.size(), 1);
    double goal = 0;
    if (std::ranges::all_of(nets, [&](std::size_t net) { return trials.counts_words(net); })) {
        for (const std::size_t net : nets)
            ideal[net] = round_up(std::min(trials.queue(net).volume, trials.queue(net).most),
                                  trials.queue(net).step);
        goal = period(minimum, ideal) * kTolerance;
        if (period(minimum) <= goal) return minimum;
        const Test is_ideal_enough = [&](const Depths& added) {
            return period(minimum, added) <= goal;
        };
        keep_needed(nets, ideal, is_ideal_enough);
        take_back(trials, ideal, Depths(ideal.size()), is_ideal_enough);
    }

    // A real FIFO also has latency, and one in memory has conflicts, so it may need to be deeper.
    Depths best = minimum;
    const auto consider = [&](const Depths& depths) {
        if (period(depths) * kTolerance < period(best) || period(depths) <= goal) best = depths;
    };
    Depths given = trials.given();
    for (const std::size_t net : nets)
        given[net] = std::max(round_up(given[net], trials.queue(net).step), minimum[net]);
    for (const Words factor : {1, 2, 4}) {
        Depths depths = minimum;
        for (const std::size_t net : nets)
            deepen(trials, depths, net, minimum[net] + factor * ideal[net]);
        consider(depths);
        if (period(best) <= goal) break;
    }
    if (period(best) > goal) consider(given);
    const double reached = goal > 0 ? std::max(goal, period(best)) : period(best) * kTolerance;
    take_back(trials, best, minimum, [&](const Depths& lower) { return period(lower) <= reached; });
    return best;
}

}  // namespace aiestall
