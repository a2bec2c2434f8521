#include "sim/explore/placement/judging.h"

#include "sim/analysis/period.h"
#include "sim/explore/evaluate.h"
#include "sim/explore/trials/steady_state.h"
#include "sim/report/figures.h"

namespace aiestall {

Score Score::of(const Run& run) {
    const Result& paced = run.paced().result;
    Cycle stalls = 0;
    for (const Conflict& conflict : paced.conflicts)
        stalls += conflict.is_guessed ? 0 : conflict.stall_cycles;
    return {std::ranges::count(run.verdicts, Severity::error, &Diagnostic::severity),
            paced.length(),
            rounded(static_cast<double>(stalls) / static_cast<double>(paced.iterations))};
}

Judged::Judged(Build built, const RunOptions& options)
    : Judged(evaluate(std::move(built), options)) {
    find_steady_state(options);
}

void Judged::find_steady_state(const RunOptions& options) {
    if (options.trial_runs > 0) settling_work = settle(run, options);
    score = Score::of(run);
    score.moved = own.moved;
}

// A mean can differ by a little through chance alone, so that counts as no gain.
bool Judged::is_better_than(const Judged& other) const {
    const Result& result = run.result;
    const bool is_exact =
        result.steady_state == SteadyState::recurs || !result.is_steady() || result.has_fixed_work;
    Score mine = score;
    if (!is_exact && mine.length < other.score.length && mine.length > 0.997 * other.score.length)
        mine.length = other.score.length;
    return finishes() && mine < other.score;
}

double Judged::lower_bound() const { return least_length(run.paced().image, run.paced().outcome); }

bool Judged::is_at_lower_bound() const {
    constexpr double kRounding = 1.0001;
    return score.broken_constraints == 0 && score.length <= kRounding * lower_bound();
}

bool SearchEffort::goes_on(std::uint64_t until) {
    was_interrupted =
        was_interrupted ||
        (options.on_progress && !options.on_progress(simulations, std::max(budget, until)));
    return !was_interrupted && simulations < until;
}

std::vector<BufferSetId> movable_sets(const Image& image, const std::vector<std::string>& keep) {
    const FloorplanScope scope{.keep = keep};
    std::vector<BufferSetId> movable;
    for (const BufferSetId id : image.sets.ids()) {
        const bool is_kept = std::ranges::any_of(image.sets[id].names, [&](const SetName& name) {
            return scope.keeps(image.name(name.label)) || scope.keeps(name.adf);
        });
        if (image.sets[id].is_movable() && !is_kept) movable.push_back(id);
    }
    return movable;
}

bool free_places(const Image& image, const std::vector<BufferSetId>& sets, Edits& edits) {
    const std::size_t before = edits.size();
    for (const BufferSetId set : sets) {
        for (const SetName& name : image.sets[set].names) {
            if (name.placed) edits.emplace_back(edit::Place{image.name(name.label)});
        }
    }
    return edits.size() > before;
}

}  // namespace aiestall
