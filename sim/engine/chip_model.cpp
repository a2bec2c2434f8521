#include "sim/engine/chip_model.h"

namespace aiestall {
namespace {

// Times are reported in 64-bit picoseconds, which last about a hundred days.
constexpr Picoseconds kLongestRun = std::numeric_limits<std::int64_t>::max();
constexpr Cycle kCyclesBetweenProgress = 4096;

/// The slowest core tells how long the run will be, once it has ended an iteration.
double share_done(const Image& image, const std::vector<const Scheduler*>& schedulers, Cycle now) {
    double expected = 0;
    for (const Scheduler* scheduler : schedulers) {
        for (const Agent* agent : scheduler->agents()) {
            const IterationMarks& marks = agent->counters().iterations;
            if (!agent->id().core() || marks.count == 0) continue;
            expected = std::max(expected, static_cast<double>(marks.latest) /
                                              static_cast<double>(marks.count) *
                                              static_cast<double>(image.ending.iterations));
        }
    }
    return static_cast<double>(now) < expected ? static_cast<double>(now) / expected : 0;
}

std::uint64_t steps_of(const std::vector<const Scheduler*>& schedulers) {
    std::uint64_t steps = 0;
    for (const Scheduler* scheduler : schedulers) steps += scheduler->own_steps();
    return steps;
}

std::optional<Watch> watch_of(const RunOptions& options, Cycle now) {
    if (options.steps_every_agent) return now;
    Watch watch = kNever;
    if (options.tracer != nullptr) {
        watch.reports = options.tracer->reached(now);
        if (watch.reports == kNever) return {};
        watch.accesses = options.tracer->next_access(now);
    }
    if (options.probe != nullptr && options.probe->reached(now)) watch.reports = now;
    return watch;
}

bool has_done_its_work(const Image& image, const Outcome& outcome) {
    if (image.ending.until == Ending::Until::iterations) return false;
    if (image.ending.until == Ending::Until::sequence)
        return std::ranges::all_of(outcome.agents, [&](const auto& entry) {
            const HostId host = entry.first.host();
            return !host || !image.hosts[host].must_finish || entry.second.finished_at;
        });
    bool has_moved = false;
    for (const auto& [agent, counters] : outcome.agents) {
        if (agent.core() && image.cores[agent.core()].must_finish && !counters.finished_at)
            return false;
        has_moved = has_moved || agent.core() || counters.descriptors > 0;
    }
    return has_moved;
}

// On the timeline the three endings look alike: it has run out of alarms.
Outcome ending_of(const std::vector<const Scheduler*>& schedulers, Cycle finished_at, Cycle limit) {
    Cycle elapsed = 0;
    bool is_finished = true;
    bool is_still = true;
    for (const Scheduler* scheduler : schedulers) {
        finished_at = std::max(finished_at, scheduler->finished_at());
        elapsed = std::max(elapsed, scheduler->elapsed());
        is_finished = is_finished && scheduler->finished();
        is_still = is_still && scheduler->next_cycle() == kNever;
    }
    if (is_finished) return {Status::finished, finished_at};
    return is_still ? Outcome{Status::deadlock, elapsed} : Outcome{Status::cycle_limit, limit};
}

}  // namespace

ChipModel::ChipModel(const Image& image, const RunOptions& options,
                     const std::optional<std::set<IoPortId>>& outside)
    : image_(image),
      options_(options),
      limit_(std::min(options.max_cycles, image.device.clock.cycles_in(kLongestRun))),
      clock_("clock", image.device.clock, limit_, options.skips,
             [this](Cycle now) { return watch(now); }),
      coupled_{image, clock_.coupled(), options.probe, options.tracer},
      islands_(coupled_, clock_, outside.has_value()),
      array_("array", image, islands_, options.build_seed, outside.value_or(std::set<IoPortId>())),
      running_(clock_.schedulers()) {
    if (std::ranges::any_of(image.io_ports, &IoPort::uses_ddr))
        ddr_.emplace("ddr", coupled_, clock_, array_, options);
    clock_.steps_every_word = options.steps_every_agent;
    // A probe or a tracer hears from every island.
    if (options.probe == nullptr && options.tracer == nullptr)
        clock_.threads = processors_for(options.jobs);
    if (image.ending.until == Ending::Until::standstill) clock_.run_until_still();
}

void ChipModel::leave_out(const KnownIslands& known) {
    known_end_ = known.end();
    clock_.leave_out(known.is_known, known_end_);
    std::size_t island = 0;
    std::erase_if(running_, [&](const Scheduler*) { return known.is_known[island++]; });
}

std::optional<Watch> ChipModel::watch(Cycle now) {
    const std::uint64_t steps = options_.max_steps == kEndless ? 0 : steps_of(running_);
    if (options_.on_progress && now >= next_progress_) {
        next_progress_ = now + kCyclesBetweenProgress;
        double share = share_done(image_, running_, now);
        if (share > 0)
            share = std::max(share, static_cast<double>(now) / static_cast<double>(limit_));
        options_.on_progress({now, std::max(share, static_cast<double>(steps) /
                                                       static_cast<double>(options_.max_steps))});
    }
    return steps > options_.max_steps ? std::nullopt : watch_of(options_, now);
}

RunRecord ChipModel::close(Cycle at) {
    clock_.conclude();
    RunRecord record{ending_of(running_, known_end_, limit_)};
    Outcome& outcome = record.outcome;
    if (at != kNever && outcome.status != Status::finished)
        outcome.cycles = std::max(std::min(at, limit_), clock_.coupled().elapsed());
    const std::vector<Cycle> skipped = clock_.skipped();
    for (const Scheduler* island : clock_.schedulers())
        record.islands.push_back({island->finished_at(),
                                  island->next_cycle() == kNever ? island->elapsed() : kNever,
                                  island->own_steps(), skipped[record.islands.size()]});
    clock_.close(outcome.cycles);
    for (const Scheduler* island : running_) {
        for (const Agent* agent : island->agents()) outcome.agents[agent->id()] = agent->counters();
    }
    if (outcome.status == Status::deadlock)
        outcome.status = has_done_its_work(image_, outcome) ? Status::finished
                         : at != kNever                     ? Status::cycle_limit
                                                            : Status::deadlock;
    array_.collect(record);
    if (ddr_) ddr_->collect(outcome);
    return record;
}

Outcome outcome_of(const RunRecord& record) {
    Outcome outcome = record.outcome;
    for (const auto& [agent, conflicts] : record.conflicts)
        outcome.conflicts.insert(outcome.conflicts.end(), conflicts.begin(), conflicts.end());
    return outcome;
}

}  // namespace aiestall
