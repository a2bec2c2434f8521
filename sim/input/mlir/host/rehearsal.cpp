#include "sim/input/mlir/host/rehearsal.h"

#include <algorithm>

#include "sim/engine/simulate.h"

namespace aiestall::mlir {
namespace {

// Some tens of seconds. Reading the design again counts as so many steps for each of the host's.
constexpr std::uint64_t kMostRehearsedSteps = 1'000'000'000;
constexpr std::uint64_t kStepsOfAReading = 1000;

}  // namespace

bool Rehearsal::confirms(Image& image, const std::vector<Observation>& observations) {
    if (observations.empty()) return true;
    Image shortened = image;
    Host& host = *shortened.hosts.begin();
    std::vector<Step>& steps = host.program.steps;
    while (!std::holds_alternative<step::ObserveCore>(steps.back().action)) steps.pop_back();
    host.must_finish = true;
    shortened.ending.until = Ending::Until::sequence;
    for (Core& core : shortened.cores) core.must_finish = false;
    Effort effort;
    const Outcome outcome = simulate(
        shortened, {.effort = &effort, .max_steps = kMostRehearsedSteps - steps_, .jobs = 1});
    steps_ += effort.steps + kStepsOfAReading * steps.size();

    RewriteTimes seen;
    const std::vector<std::uint64_t>& acquires = outcome.agents.at(AgentId::of(HostId{0})).observed;
    for (std::size_t index = 0; index < acquires.size(); ++index)
        seen[{observations[index].core, observations[index].rewrite}] = acquires[index];
    if (outcome.status != Status::cycle_limit && std::exchange(times_, seen) == seen) return true;
    if (outcome.status != Status::cycle_limit && steps_ < kMostRehearsedSteps) return false;
    image.omissions.push_back(
        {image.labels[steps.back().site].where,
         "it takes too long to find which pass of a core sees each new value of its parameters",
         "simulate a shorter sequence, or each set of parameters by itself",
         Omission::Matters::always});
    return true;
}

}  // namespace aiestall::mlir
