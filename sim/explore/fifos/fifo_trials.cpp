#include "sim/explore/fifos/fifo_trials.h"

#include "sim/analysis/period.h"
#include "sim/explore/guesses.h"
#include "sim/explore/lookahead.h"
#include "sim/explore/trials/steady_state.h"
#include "sim/mapping/buffer_depth.h"

namespace aiestall {

FifoTrials::FifoTrials(const FrontEnd& design, const Image& image, RunOptions run, Cycle budget)
    : design_(design),
      image_(image),
      run_(std::move(run)),
      has_budget_(budget != kNever),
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
    const bool is_given = std::ranges::all_of(
        queues, [&](std::size_t index) { return depths[index] == given_[index]; });
    return is_given ? change : made_unequal(connection, change);
}

std::size_t FifoTrials::threads() const { return processors_for(run_.jobs); }

void FifoTrials::pay_for_set_up() {
    // Mapping and building cost about as much as this many cycles.
    constexpr Cycle kSetUpCycles = 2000;
    if (budget_ / agents_ <= kSetUpCycles) throw OutOfCycles{};
    budget_ -= agents_ * kSetUpCycles;
}

std::optional<Build> FifoTrials::build(const Depths& depths) const {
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
    if (!is_new) return entry->second.fits;
    pay_for_set_up();
    entry->second.fits = build(depths).has_value();
    return entry->second.fits;
}

bool FifoTrials::is_due(const Point& point) const {
    const auto known = trials_.find(point);
    return known == trials_.end() || (known->second.fits && !known->second.status);
}

const FifoTrials::Trial& FifoTrials::run(const Depths& depths, const Depths& ideal) {
    const Point point(depths, ideal);
    if (!is_due(point)) return trials_.at(point);
    Trial& trial = trials_[point];
    pay_for_set_up();
    auto foreseen = foreseen_.extract(point);
    Simulated simulated = foreseen ? std::move(foreseen.mapped()) : simulate(point, run_);
    if (simulated.trial.status == Status::cycle_limit) throw OutOfCycles{};
    budget_ -= simulated.cycles * agents_;
    return trial = std::move(simulated.trial);
}

void FifoTrials::foresee(const std::vector<Point>& points) {
    const auto is_open = [&](const Point& point) {
        return is_due(point) && !foreseen_.contains(point);
    };
    // Under a budget, each trial's limit depends on those before it.
    if (has_budget_ || points.empty() || !is_open(points.front())) return;
    std::vector<Point> open;
    for (const Point& point : points) {
        if (open.size() < threads() && is_open(point) && std::ranges::count(open, point) == 0)
            open.push_back(point);
    }
    Lookahead<Simulated> ahead(open.size(), run_,
                               [&](std::size_t index, const RunOptions& options) {
                                   return simulate(open[index], options);
                               });
    for (std::size_t index = 0; index < open.size(); ++index)
        foreseen_[open[index]] = ahead.take(index);
}

FifoTrials::Simulated FifoTrials::simulate(const Point& point, RunOptions options) const {
    const Depths& ideal = point.second;
    std::optional<Build> built = build(point.first);
    if (!built) return {};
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
    options.max_cycles = std::min(options.max_cycles, budget_ / agents_);
    const Outcome outcome =
        run_relieving_guesses(*image, unheard, [&] { return aiestall::simulate(*image, options); });
    Trial trial{true, outcome.status, period_of(*image, outcome).value_or(0)};
    if (outcome.status == Status::finished && options.trial_runs > 0) {
        ImageMaker longer;
        if (built->with_iterations)
            longer = [&](std::uint64_t iterations) {
                std::optional<Image> made = built->with_iterations(iterations);
                if (made) deepen(*made);
                return made;
            };
        const std::optional<Sample> steady =
            seek_steady_state(longer, *image, outcome, true, options);
        if (steady && steady->outcome.status == Status::finished)
            trial.period = image->ending.has_fixed_work()
                               ? *period_of(steady->image, steady->outcome)
                               : steady->length();
    }
    if (outcome.status != Status::deadlock) return {trial, outcome.cycles};
    const Deadlock deadlock = explain_deadlock(WaitGraph(*image, outcome));
    // What a finished receiver never takes is a fault of rates, which depth would only hide.
    if (!deadlock.may_yield_to_depth(*image)) return {trial, outcome.cycles};
    for (const Blockage& wait : deadlock.waits) {
        if (wait.wants_depth(*image))
            trial.full_queues.push_back(std::ranges::find(queues_, wait.queue) - queues_.begin());
    }
    return {trial, outcome.cycles};
}

}  // namespace aiestall
