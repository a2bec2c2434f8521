#include "sim/explore/fifos/fifo_search.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <set>
#include <span>

namespace aiestall {
namespace {

constexpr double kTolerance = 1.005;

/// What depths are tried for.
struct Test {
    FifoTrials& trials;
    double longest_period = std::numeric_limits<double>::infinity();
    const Depths* real =
        nullptr;  ///< If set, the depths under test are ideal ones on top of these.

    [[nodiscard]] FifoTrials::Point point(const Depths& depths) const {
        return real != nullptr ? FifoTrials::Point(*real, depths) : FifoTrials::Point(depths, {});
    }
    /// `next` are those that are likely to follow.
    [[nodiscard]] bool passes(const Depths& depths, const std::vector<Depths>& next = {}) const {
        std::vector<FifoTrials::Point> points{point(depths)};
        for (const Depths& later : next) points.push_back(point(later));
        trials.foresee(points);
        const FifoTrials::Trial& trial = trials.run(points.front().first, points.front().second);
        return trial.finishes() && trial.period <= longest_period;
    }
};

/// Lowers each depth, not below `floor`, until one step less fails `test`.
void take_back(Depths& depths, const Depths& floor, const Test& test) {
    const auto step_of = [&](std::size_t net) { return test.trials.queue(net).step; };
    const auto steps_in = [&](std::size_t net) { return divide_up(depths[net], step_of(net)); };
    const auto can_shrink = [&](std::size_t net) {
        return floor[net] / step_of(net) < steps_in(net);
    };
    const auto with = [&](std::size_t net, Words steps) {
        Depths lower = depths;
        lower[net] = steps * step_of(net);
        return lower;
    };
    bool has_passed = false;
    // The first trials of the nets after `net`, if each goes as the latest has gone.
    const auto likely_after = [&](std::size_t net, Depths lower) {
        std::vector<Depths> next;
        for (std::size_t later = net + 1;
             later < depths.size() && next.size() + 1 < test.trials.threads(); ++later) {
            if (!can_shrink(later)) continue;
            if (!has_passed) lower = depths;
            lower[later] = (steps_in(later) - 1) * step_of(later);
            next.push_back(lower);
        }
        return next;
    };
    for (bool again = true; std::exchange(again, false);) {
        for (std::size_t net = 0; net < depths.size(); ++net) {
            if (!can_shrink(net)) continue;
            Words least = floor[net] / step_of(net);
            Words enough = steps_in(net) - 1;
            const auto thirds_up = [&](Words thirds) {
                return least + thirds * (enough - least) / 3;
            };
            const Depths lower = with(net, enough);
            has_passed = test.passes(lower, has_passed && least < enough
                                                ? std::vector<Depths>{with(net, thirds_up(1))}
                                                : likely_after(net, lower));
            if (!has_passed) continue;
            // By thirds, so that two trials can run side by side.
            while (least < enough) {
                const Words low = thirds_up(1);
                const Words high = thirds_up(2);
                if (test.passes(with(net, low), {with(net, high)})) {
                    enough = low;
                } else if (test.passes(with(net, high))) {
                    least = low + 1;
                    enough = high;
                } else {
                    least = high + 1;
                }
            }
            depths[net] = enough * step_of(net);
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
void keep_needed(std::span<const std::size_t> nets, Depths& ideal, const Test& test) {
    const auto without = [&](std::span<const std::size_t> some) {
        Depths fewer = ideal;
        for (const std::size_t net : some) fewer[net] = 0;
        return fewer;
    };
    const std::span<const std::size_t> half = nets.first(nets.size() / 2);
    if (test.passes(without(nets), {without(half)})) {
        ideal = without(nets);
    } else if (nets.size() > 1) {
        keep_needed(half, ideal, test);
        keep_needed(nets.subspan(half.size()), ideal, test);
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
    take_back(depths, floor, {trials});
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
        trials.foresee({{minimum, ideal}, {minimum, {}}});
        goal = period(minimum, ideal) * kTolerance;
        if (period(minimum) <= goal) return minimum;
        const Test is_ideal_enough{trials, goal, &minimum};
        keep_needed(nets, ideal, is_ideal_enough);
        take_back(ideal, Depths(ideal.size()), is_ideal_enough);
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
    take_back(best, minimum, {trials, reached});
    return best;
}

}  // namespace aiestall
