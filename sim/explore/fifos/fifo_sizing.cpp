#include "sim/explore/fifos/fifo_sizing.h"

#include <algorithm>

#include "sim/analysis/waits/deadlock.h"
#include "sim/explore/fifos/fifo_search.h"

namespace aiestall {
namespace {

/// The branches of each net that has, or needs, any depth.
std::map<std::string, std::vector<std::size_t>> nets_that_matter(const FifoTrials& trials,
                                                                 const Depths& depths) {
    std::map<std::string, std::vector<std::size_t>> nets;
    for (std::size_t net = 0; net < depths.size(); ++net)
        nets[trials.design().nets[net].name].push_back(net);
    std::erase_if(nets, [&](const auto& entry) {
        return std::ranges::all_of(
            entry.second, [&](std::size_t net) { return depths[net] + trials.given()[net] == 0; });
    });
    return nets;
}

/// One number serves a multicast if, given to every branch, it keeps the period and is still the
/// least that stays within `longest_period`. Then `depths` is raised to it.
FifoDepth depth_of(FifoTrials& trials, const std::vector<std::size_t>& branches, Depths& depths,
                   double longest_period) {
    FifoDepth depth;
    Words most = 0;
    for (const std::size_t net : branches) {
        depth.by_receiver.emplace_back(trials.design().name(trials.design().nets[net].to),
                                       depths[net]);
        most = std::max(most, depths[net]);
    }
    Depths alike = depths;
    for (const std::size_t net : branches) alike[net] = most;
    Depths less = depths;
    for (const std::size_t net : branches) less[net] = most - std::min(most, trials.step());
    const auto is_least = [&] {
        return most == 0 || !trials.run(less).finishes() ||
               trials.run(less).period > longest_period;
    };
    if (alike == depths || (trials.run(alike).finishes() &&
                            trials.run(alike).period == trials.run(depths).period && is_least())) {
        depth.on_every_branch = most;
        depths = alike;
    }
    return depth;
}

}  // namespace

FifoResult size_fifos(const Design& design, const RunOptions& run) {
    FifoTrials trials(design, run);
    FifoResult result;
    try {
        const FifoTrials::Trial& given = trials.run(trials.given());
        result = {
            .given_status = given.status, .given_period = given.period, .deadlock = given.deadlock};
        if (const std::optional<Depths> least =
                least_depths_to_finish(trials, Depths(design.nets.size()))) {
            Depths minimum = *least;
            Depths full = least_depths_for_throughput(trials, minimum);
            result.status = Status::finished;
            result.minimum_period = trials.run(minimum).period;
            result.full_period = trials.run(full).period;
            for (const auto& [name, branches] : nets_that_matter(trials, full)) {
                result.nets.push_back(
                    {name,
                     depth_of(trials, branches, minimum, std::numeric_limits<double>::infinity()),
                     depth_of(trials, branches, full, result.full_period * 1.005)});
            }
        } else {
            result.status = Status::deadlock;
            result.advice = advise_on(given.deadlock, false);
        }
    } catch (const FifoTrials::OutOfCycles&) {
        result.status = Status::cycle_limit;
    }
    result.simulations = trials.count();
    return result;
}

void confirm_fifo_cure(const Design& design, const RunOptions& run, Advice& advice) {
    // A fraction of a second. It counts cycles, so that the advice is the same on every machine.
    constexpr Cycle kBudget = 20'000'000;
    try {
        FifoTrials trials(design, run, kBudget);
        const std::optional<Depths> depths = least_depths_to_finish(trials, trials.given());
        if (!depths) {
            advice = advise_on(trials.run(trials.given()).deadlock, false);
            advice.problem += " No FIFO that fits is deep enough.";
            return;
        }
        std::vector<std::string> in_vitis;
        for (const auto& entry : nets_that_matter(trials, *depths)) {
            const std::string& name = entry.first;
            const std::vector<std::size_t>& branches = entry.second;
            if (std::ranges::all_of(branches, [&](std::size_t net) {
                    return (*depths)[net] == round_up(trials.given()[net], trials.step());
                }))
                continue;
            FifoDepth depth;
            for (const std::size_t net : branches)
                depth.by_receiver.emplace_back(design.name(design.nets[net].to), (*depths)[net]);
            advice.settings.push_back(depth.setting(name));
            const auto& [receiver, words] = *std::ranges::max_element(
                depth.by_receiver, {}, &std::pair<std::string, Words>::second);
            in_vitis.push_back(
                fmt::format("fifo_depth({}) = {}{}", name, words,
                            branches.size() > 1 ? " on the connection to " + receiver : ""));
        }
        advice.cure += " These depths make it finish.";
        advice.in_vitis = join(in_vitis);
    } catch (const FifoTrials::OutOfCycles&) {
        advice.cure += " 'aiestall fifos' finds the depth, if there is one.";
    }
}

}  // namespace aiestall
