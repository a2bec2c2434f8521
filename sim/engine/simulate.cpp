#include "sim/engine/simulate.h"

#include <sched.h>

#include "sim/engine/chip_model.h"
#include "sim/engine/systemc_context.h"

namespace aiestall {
namespace {

/// Without the islands that are `known`, if any.
RunRecord run_chip(const Image& image, const RunOptions& options, const KnownIslands* known,
                   bool wants_map) {
    SystemCContext systemc;
    ChipModel chip(image, options);
    if (known != nullptr) chip.leave_out(*known);
    if (options.make_memory) {
        sc_core::sc_start();
    } else {
        Timeline& timeline = chip.clock().timeline();
        timeline.leave_the_kernel();
        sc_core::sc_start(sc_core::SC_ZERO_TIME);
        systemc.run_apart([&] { timeline.run_by_itself(); });
    }
    RunRecord record = chip.close();
    if (wants_map) record.map = chip.map();
    return record;
}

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
    RunRecord record = run_chip(image, options, &known, false);
    if (record.outcome.status != Status::finished || !known.complete(record) ||
        effort_of(record).steps > options.max_steps)
        return {};
    record.map = known.record->map;
    return record;
}

}  // namespace

RunOptions RunOptions::aside() const {
    RunOptions own = *this;
    own.probe = nullptr;
    own.tracer = nullptr;
    own.effort = nullptr;
    own.make_memory = nullptr;
    return own;
}

std::size_t processors_for(std::uint64_t jobs) {
    if (jobs > 0) return jobs;
    cpu_set_t usable;
    return sched_getaffinity(0, sizeof usable, &usable) == 0 ? CPU_COUNT(&usable) : 1;
}

Outcome simulate(const Image& image, const RunOptions& options) {
    const bool may_reuse = options.earlier_runs && options.skips && options.probe == nullptr &&
                           options.tracer == nullptr && !image.ending.has_fixed_work() &&
                           std::ranges::none_of(image.io_ports, &IoPort::uses_ddr);
    const std::optional<KnownIslands> known =
        may_reuse ? options.earlier_runs->find(image) : std::nullopt;
    std::optional<RunRecord> record = known ? run_the_others(image, options, *known) : std::nullopt;
    const auto taken_over =
        static_cast<std::size_t>(record ? std::ranges::count(known->is_known, true) : 0);
    if (!record) record = run_chip(image, options, nullptr, may_reuse);
    if (options.effort != nullptr) {
        *options.effort = effort_of(*record);
        options.effort->islands_taken_over = taken_over;
    }
    // The first island is DDR's, and here is empty.
    const bool is_worth_keeping =
        may_reuse && record->outcome.status == Status::finished && record->islands.size() > 2;
    Outcome outcome = outcome_of(*record);
    if (is_worth_keeping) options.earlier_runs->keep(image, std::move(*record), known);
    return outcome;
}

}  // namespace aiestall
