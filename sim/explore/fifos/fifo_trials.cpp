#include "sim/explore/fifos/fifo_trials.h"

#include "sim/analysis/period.h"
#include "sim/explore/guesses.h"
#include "sim/explore/trials/steady_state.h"

namespace aiestall {

FifoTrials::FifoTrials(const FrontEnd& design, const Image& image, RunOptions run, Cycle budget)
    : design_(design),
      image_(image),
      run_(std::move(run)),
      budget_(budget),
      agents_(std::max<Cycle>(image.kernels.size(), 1)) {
    for (const Id<Connection> id : image.connections.ids()) {
        const Connection& connection = image.connections[id];
        agents_ += 2 * connection.queues.size();
        for (std::size_t index = 0; index < connection.queues.size(); ++index) {
            if (!connection.queues[index].is_adjustable()) continue;
            connections_[image.name(connection.label)].push_back(queues_.size());
            queues_.push_back({id, index});
            given_.push_back(connection.queues[index].depth);
        }
    }
}

edit::Depths FifoTrials::edit_for(const std::vector<std::size_t>& queues,
                                  const Depths& depths) const {
    const Connection& connection = image_.connections[queues_[queues.front()].connection];
    edit::Depths change{image_.name(connection.label)};
    for (const Connection::Queue& queue : connection.queues)
        change.by_queue.emplace_back(queue.name, queue.depth);
    for (const std::size_t index : queues)
        change.by_queue[queues_[index].index].second = depths[index];
    return change;
}

std::optional<Build> FifoTrials::build(const Depths& depths) {
    // Mapping and building cost about as much as this many cycles.
    constexpr Cycle kSetUpCycles = 2000;
    if (budget_ / agents_ <= kSetUpCycles) throw OutOfCycles{};
    budget_ -= agents_ * kSetUpCycles;
    Edits edits;
    for (const auto& [name, queues] : connections_) {
        if (std::ranges::any_of(queues,
                                [&](std::size_t index) { return depths[index] != given_[index]; }))
            edits.emplace_back(edit_for(queues, depths));
    }
    std::optional<Build> built;
    Diagnostics().attempt([&] { built = design_.build(edits); });
    if (built && built->diagnostics.error_count() > 0) built.reset();
    return built;
}

bool FifoTrials::fits(const Depths& depths) {
    const auto [entry, is_new] = trials_.try_emplace({depths, {}});
    if (is_new) entry->second.fits = build(depths).has_value();
    return entry->second.fits;
}

const FifoTrials::Trial& FifoTrials::run(const Depths& depths, const Depths& ideal) {
    const auto [entry, is_new] = trials_.try_emplace({depths, ideal});
    Trial& trial = entry->second;
    std::optional<Build> built =
        is_new || (trial.fits && !trial.status) ? build(depths) : std::nullopt;
    if (!built) return trial;
    const auto deepen = [&](Image& image) {
        for (std::size_t index = 0; index < ideal.size(); ++index) {
            if (ideal[index] > 0)
                image.links[image.queue(queues_[index]).link].depth +=
                    static_cast<unsigned>(ideal[index]);
        }
    };
    Image* image = &built->image;
    deepen(*image);
    Diagnostics unheard;
    const Outcome outcome = run_relieving_guesses(*image, unheard, [&] {
        RunOptions options = run_;
        options.max_cycles = std::min(options.max_cycles, budget_ / agents_);
        return simulate(*image, options);
    });
    if (outcome.status == Status::cycle_limit) throw OutOfCycles{};
    budget_ -= outcome.cycles * agents_;
    trial = {true, outcome.status, period_of(*image, outcome).value_or(0)};
    if (outcome.status == Status::finished && run_.trial_runs > 0) {
        ImageMaker longer;
        if (built->with_iterations)
            longer = [&](std::uint64_t iterations) {
                std::optional<Image> made = built->with_iterations(iterations);
                if (made) deepen(*made);
                return made;
            };
        const std::optional<Sample> steady = seek_steady_state(longer, *image, outcome, true);
        if (steady && steady->outcome.status == Status::finished)
            trial.period = image->ending.has_fixed_work()
                               ? *period_of(steady->image, steady->outcome)
                               : steady->length();
    }
    if (outcome.status != Status::deadlock) return trial;
    const Deadlock deadlock = explain_deadlock(WaitGraph(*image, outcome));
    // What a finished receiver never takes is a fault of rates, which depth would only hide.
    if (!deadlock.may_yield_to_depth(*image)) return trial;
    for (const Blockage& wait : deadlock.waits) {
        if (wait.wants_depth(*image))
            trial.full_queues.push_back(std::ranges::find(queues_, wait.queue) - queues_.begin());
    }
    return trial;
}

}  // namespace aiestall
