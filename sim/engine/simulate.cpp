#include "sim/engine/simulate.h"

#include "sim/engine/array_module.h"
#include "sim/engine/ddr_system.h"
#include "sim/engine/systemc_context.h"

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

/// The modules of one run.
class Simulation {
public:
    Simulation(const Image& image, const RunOptions& options)
        : image_(image),
          options_(options),
          limit_(std::min(options.max_cycles, image.device.clock.cycles_in(kLongestRun))),
          clock_("clock", image.device.clock, limit_, options.skips,
                 [this](Cycle now) { return watch(now); }),
          coupled_{image, clock_.coupled(), options.probe, options.tracer},
          islands_(coupled_, clock_),
          array_("array", image, islands_, options.build_seed),
          running_(clock_.schedulers()) {
        if (std::ranges::any_of(image.io_ports, &IoPort::uses_ddr))
            ddr_.emplace("ddr", coupled_, clock_, array_, options);
        if (image.ending.until == Ending::Until::standstill) clock_.run_until_still();
    }

    void leave_out(const KnownIslands& known) {
        known_end_ = known.end();
        clock_.leave_out(known.is_known, known_end_);
        std::size_t island = 0;
        std::erase_if(running_, [&](const Scheduler*) { return known.is_known[island++]; });
    }

    /// The counters of the islands that were left out are those of cycle 0.
    RunRecord run() {
        if (ddr_ && options_.make_memory) {
            sc_core::sc_start();
        } else {
            clock_.timeline().leave_the_kernel();
            sc_core::sc_start(sc_core::SC_ZERO_TIME);
            systemc_.run_apart([&] { clock_.timeline().run_by_itself(); });
        }
        clock_.conclude();
        return close();
    }

    [[nodiscard]] IslandMap map() const { return islands_.map(clock_); }

private:
    std::optional<Watch> watch(Cycle now) {
        const std::uint64_t steps = options_.max_steps == kEndless ? 0 : steps_of(running_);
        if (options_.on_progress && now >= next_progress_) {
            next_progress_ = now + kCyclesBetweenProgress;
            const double share = share_done(image_, running_, now);
            options_.on_progress(
                {now,
                 std::max({share,
                           share > 0 ? static_cast<double>(now) / static_cast<double>(limit_) : 0,
                           static_cast<double>(steps) / static_cast<double>(options_.max_steps)})});
        }
        return steps > options_.max_steps ? std::nullopt : watch_of(options_, now);
    }

    RunRecord close() {
        RunRecord record{ending_of(running_, known_end_, limit_)};
        Outcome& outcome = record.outcome;
        const std::vector<Cycle> skipped = clock_.skipped();
        for (const Scheduler* island : clock_.schedulers())
            record.islands.push_back({island->finished_at(),
                                      island->next_cycle() == kNever ? island->elapsed() : kNever,
                                      island->own_steps(), skipped[record.islands.size()]});
        clock_.close(outcome.cycles);
        for (const Scheduler* island : running_) {
            for (const Agent* agent : island->agents())
                outcome.agents[agent->id()] = agent->counters();
        }
        if (outcome.status == Status::deadlock && has_done_its_work(image_, outcome))
            outcome.status = Status::finished;
        array_.collect(record);
        if (ddr_) ddr_->collect(outcome);
        return record;
    }

    const Image& image_;
    const RunOptions& options_;
    Cycle limit_;
    Cycle known_end_ = 0;
    Cycle next_progress_ = 0;
    SystemCContext systemc_;
    ClockDomain clock_;
    Context coupled_;
    Islands islands_;
    ArrayModule array_;
    std::optional<DdrSystem> ddr_;
    std::vector<const Scheduler*> running_;
};

Effort effort_of(const RunRecord& record) {
    Effort effort;
    for (const RunRecord::Island& island : record.islands) {
        effort.skipped += island.skipped;
        effort.steps += island.steps;
    }
    return effort;
}

/// Nothing unless the result is sure to be that of a whole run.
std::optional<RunRecord> run_the_others(const Image& image, const RunOptions& options,
                                        const KnownIslands& known) {
    if (known.end() > options.max_cycles || std::ranges::count(known.is_known, true) < 2) return {};
    Simulation simulation(image, options);
    simulation.leave_out(known);
    RunRecord record = simulation.run();
    if (record.outcome.status != Status::finished || !known.complete(record) ||
        effort_of(record).steps > options.max_steps)
        return {};
    record.map = known.record->map;
    return record;
}

}  // namespace

Outcome simulate(const Image& image, const RunOptions& options) {
    const bool may_reuse = options.earlier_runs && options.skips && options.probe == nullptr &&
                           options.tracer == nullptr && !image.ending.has_fixed_work() &&
                           std::ranges::none_of(image.io_ports, &IoPort::uses_ddr);
    const std::optional<KnownIslands> known =
        may_reuse ? options.earlier_runs->find(image) : std::nullopt;
    std::optional<RunRecord> record = known ? run_the_others(image, options, *known) : std::nullopt;
    const auto taken_over =
        static_cast<std::size_t>(record ? std::ranges::count(known->is_known, true) : 0);
    if (!record) {
        Simulation simulation(image, options);
        record = simulation.run();
        if (may_reuse) record->map = simulation.map();
    }
    if (options.effort != nullptr) {
        *options.effort = effort_of(*record);
        options.effort->islands_taken_over = taken_over;
    }
    // The first island is DDR's, and here is empty.
    const bool is_worth_keeping =
        may_reuse && record->outcome.status == Status::finished && record->islands.size() > 2;
    Outcome outcome = is_worth_keeping ? record->outcome : std::move(record->outcome);
    for (const auto& [agent, conflicts] : record->conflicts)
        outcome.conflicts.insert(outcome.conflicts.end(), conflicts.begin(), conflicts.end());
    if (is_worth_keeping) options.earlier_runs->keep(image, std::move(*record), known);
    return outcome;
}

}  // namespace aiestall
