#include "sim/explore/fifos/fifo_sizing.h"

#include "sim/explore/evaluate.h"
#include "sim/explore/fifos/fifo_search.h"

namespace aiestall {
namespace {

/// One number serves a multicast if, given to every branch, it keeps the period and is still the
/// least that stays within `longest_period`. Then `depths` is raised to it.
FifoResult::Choice choose(FifoTrials& trials, const std::vector<std::size_t>& branches,
                          Depths& depths, double longest_period) {
    FifoResult::Choice choice{trials.edit_for(branches, depths)};
    const Words most =
        depths[std::ranges::max(branches, {}, [&](std::size_t net) { return depths[net]; })];
    // One number means something else where it counts objects.
    if (!trials.counts_words(branches.front()) && choice.depths.by_queue.size() > 1) return choice;
    Depths alike = depths;
    Depths less = depths;
    for (const std::size_t net : branches) {
        alike[net] = most;
        less[net] = most - std::min(most, trials.queue(net).step);
    }
    const auto is_least = [&] {
        return most == 0 || !trials.run(less).finishes() ||
               trials.run(less).period > longest_period;
    };
    if (alike == depths || (trials.run(alike).finishes() &&
                            trials.run(alike).period == trials.run(depths).period && is_least())) {
        choice.on_every_queue = most;
        depths = alike;
    }
    return choice;
}

void size(FifoTrials& trials, FifoResult& result) {
    const FifoTrials::Trial& given = trials.run(trials.given());
    result.given_status = *given.status;
    result.given_period = given.period;
    Depths floor(trials.given().size());
    for (std::size_t net = 0; net < floor.size(); ++net) floor[net] = trials.queue(net).least;
    std::optional<Depths> minimum = least_depths_to_finish(trials, floor);
    result.status = minimum ? Status::finished : Status::deadlock;
    if (!minimum) return;
    Depths full = least_depths_for_throughput(trials, *minimum);
    result.minimum_period = trials.run(*minimum).period;
    result.full_period = trials.run(full).period;
    for (const auto& [name, branches] : trials.connections()) {
        if (std::ranges::all_of(
                branches, [&](std::size_t net) { return full[net] + trials.given()[net] == 0; }))
            continue;
        result.nets.push_back(
            {name, choose(trials, branches, *minimum, std::numeric_limits<double>::infinity()),
             choose(trials, branches, full, result.full_period * 1.005)});
    }
}

}  // namespace

FifoResult size_fifos(const FrontEnd& design, const Build& given, const RunOptions& options) {
    FifoTrials trials(design, given.image, options);
    FifoResult result{
        .language = given.language,
        .are_lower_bounds = std::ranges::any_of(given.image.kernels, &Kernel::is_assumed),
        .has_depths = !trials.given().empty()};
    try {
        size(trials, result);
    } catch (const FifoTrials::OutOfCycles&) {
        result.status = Status::cycle_limit;
    }
    result.simulations = trials.count();
    if (result.given_status != Status::deadlock) return result;
    Deadlock& deadlock = result.hang.emplace(evaluate(given, options)).result.deadlock;
    if (result.status == Status::deadlock && deadlock.may_yield_to_depth(given.image))
        deadlock.deepening = Deadlock::Deepening::fails;
    return result;
}

void confirm_cure(const FrontEnd& design, const RunOptions& options, Run& run) {
    // A fraction of a second. It counts cycles, so that the advice is the same on every machine.
    constexpr Cycle kBudget = 20'000'000;
    Deadlock& deadlock = run.result.deadlock;
    if (!deadlock.may_yield_to_depth(run.image)) return;
    // A FIFO would only put off the hang that unequal rates cause.
    if (std::ranges::count(run.warnings, "rate_mismatch", &Diagnostic::rule) > 0) {
        deadlock.cause = Deadlock::Cause::unequal_rates;
        return;
    }
    RunOptions plain = options.aside();
    plain.trial_runs = 0;
    try {
        FifoTrials trials(design, run.image, plain, kBudget);
        const std::optional<Depths> depths = least_depths_to_finish(trials, trials.given());
        deadlock.deepening = depths ? Deadlock::Deepening::cures : Deadlock::Deepening::fails;
        if (!depths) return;
        for (const auto& [name, branches] : trials.connections()) {
            if (std::ranges::any_of(branches, [&](std::size_t net) {
                    return (*depths)[net] != round_up(trials.given()[net], trials.queue(net).step);
                }))
                run.result.advice.front().edits.emplace_back(trials.edit_for(branches, *depths));
        }
    } catch (const FifoTrials::OutOfCycles&) {
        deadlock.deepening = Deadlock::Deepening::undecided;
    }
}

}  // namespace aiestall
