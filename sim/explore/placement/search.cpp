#include "sim/explore/placement/search.h"

#include <algorithm>
#include <set>

#include "sim/explore/evaluate.h"
#include "sim/explore/placement/rearranger.h"
#include "sim/explore/placement/source_edits.h"
#include "sim/explore/placement/twins.h"
#include "sim/explore/trials/assessment.h"
#include "sim/explore/trials/reliefs.h"
#include "sim/explore/trials/steady_state.h"
#include "sim/report/figures.h"
#include "sim/report/sentences/findings.h"

namespace aiestall {
namespace {

std::set<BufferSetId> kept_sets(const Image& image, const std::vector<std::string>& keep) {
    std::set<BufferSetId> kept;
    for (const std::string& pattern : keep) {
        std::vector<std::string> names;
        bool is_known = false;
        for (const BufferSetId id : image.sets.ids()) {
            for (const SetName& name : image.sets[id].names) {
                names.push_back(image.name(name.label));
                if (!matches(pattern, names.back()) && !matches(pattern, name.adf)) continue;
                is_known = true;
                kept.insert(id);
            }
        }
        if (!is_known)
            throw InputError({}, fmt::format("--keep '{}' names no memory", pattern),
                             suggest(pattern, names, "names"));
    }
    return kept;
}

std::vector<BufferSetId> movable_sets(const Image& image, const std::vector<std::string>& keep) {
    const std::set<BufferSetId> kept = kept_sets(image, keep);
    std::vector<BufferSetId> movable;
    for (const BufferSetId id : image.sets.ids()) {
        if (image.sets[id].is_movable() && !kept.contains(id)) movable.push_back(id);
    }
    return movable;
}

Image without_guesses(Image image) {
    end_guessed_conflicts(image);
    return image;
}

/// What a placement is judged by, the most important first.
struct Score {
    std::ptrdiff_t broken_constraints = 0;
    double length = 0;
    double stalls_an_iteration = 0;
    std::size_t moved = 0;

    auto operator<=>(const Score&) const = default;
};

class Search {
public:
    Search(const FrontEnd& design, const Image& image, const SearchOptions& options)
        : design_(design),
          image_(without_guesses(image)),
          options_(options),
          twins_(image, movable_sets(image, options.keep)),
          movable_(twins_.originals()),
          rearranger_(image_, movable_, options.seed),
          best_(Floorplan::as_placed(image_)) {}

    FoundPlacement run(Run before) {
        own_score_ = score_of(before, best_);
        found_.before = before;
        if (options_.run.trial_runs > 0) settling_work_ = settle(before);
        found_.after = std::move(before);
        found_.has_nothing_to_go_on = rearranger_.costs().empty();
        budget_ = options_.budget > 0 ? options_.budget : default_budget();
        score_ = score_of(found_.after, best_);
        seen_.insert(addresses_of(best_));
        if (found_.before.result.status == Status::finished && !movable_.empty()) {
            anneal();
            undo_needless_moves(budget_ / 2);
            refine();
            undo_needless_moves(budget_);
        }

        found_.moved = score_.moved;
        if (best_run_) try_source_edits();
        find_pace(found_.before, options_.run);
        if (best_run_) find_pace(*best_run_, options_.run);
        found_.after = best_run_ ? std::move(*best_run_) : found_.before;
        return std::move(found_);
    }

private:
    using Addresses = std::vector<std::pair<Tile, Bytes>>;

    // It goes by the work in a run and not by the time, so that every machine finds the same.
    [[nodiscard]] std::uint64_t default_budget() const {
        constexpr std::uint64_t kTileCycles = 100'000'000;
        const std::uint64_t run =
            1 + found_.before.result.cycles * image_.cores.size() + settling_work_ / 2;
        return std::clamp<std::uint64_t>(kTileCycles / run, 8, 160);
    }

    [[nodiscard]] Addresses addresses_of(const Floorplan& plan) const {
        Addresses addresses;
        for (const BufferId id : image_.buffers.ids())
            addresses.emplace_back(plan.spot_of(id)->tile, plan.spot_of(id)->address);
        return addresses;
    }

    [[nodiscard]] Score score_of(const Run& run, const Floorplan& plan) const {
        std::size_t moved = 0;
        for (const BufferId id : image_.buffers.ids())
            moved += rearranger_.has_moved(plan, id) ? 1 : 0;
        const Result& paced = run.paced().result;
        Cycle stalls = 0;
        for (const Conflict& conflict : paced.conflicts)
            stalls += conflict.is_guessed ? 0 : conflict.stall_cycles;
        const double stalls_an_iteration =
            static_cast<double>(stalls) / static_cast<double>(paced.iterations);
        return {std::ranges::count(run.verdicts, Severity::error, &Diagnostic::severity),
                paced.length(), rounded(stalls_an_iteration), moved};
    }

    /// A mean can differ by a little through chance alone, so that counts as no gain.
    [[nodiscard]] bool is_better(Score score, const Result& result) const {
        const bool is_exact = result.steady_state == SteadyState::recurs || !result.is_steady() ||
                              result.has_fixed_work;
        if (!is_exact && score.length < score_.length && score.length > 0.997 * score_.length)
            score.length = score_.length;
        return score < score_;
    }

    [[nodiscard]] bool goes_on(std::uint64_t until) {
        found_.was_interrupted =
            found_.was_interrupted ||
            (options_.on_progress && !options_.on_progress(found_.simulations, budget_));
        return !found_.was_interrupted && found_.simulations < until;
    }

    void confirm(Floorplan plan) {
        twins_.stamp(plan);
        if (!seen_.insert(addresses_of(plan)).second) return;
        ++found_.simulations;
        // The cheap cost knows nothing of routes, so a candidate can still be illegal.
        Diagnostics().attempt([&] {
            Run run = evaluate(design_.build(pinning(image_, plan, movable_sets(image_, {}))),
                               options_.run);
            if (run.result.status != Status::finished) return;
            // The run as asked for is the cheaper one. What is no better in any way there is
            // dropped.
            const Score own = score_of(run, plan);
            if (run.result.assumed_kernel() == nullptr &&
                own.broken_constraints >= own_score_.broken_constraints &&
                own.length >= own_score_.length &&
                own.stalls_an_iteration >= own_score_.stalls_an_iteration &&
                (own.moved >= own_score_.moved ||
                 own.stalls_an_iteration > own_score_.stalls_an_iteration))
                return;
            Run settled = run;
            if (options_.run.trial_runs > 0) settle(settled);
            const Score score = score_of(settled, plan);
            if (settled.result.steady_state == SteadyState::hangs ||
                !is_better(score, settled.result))
                return;
            score_ = score;
            own_score_ = own;
            best_ = plan;
            best_run_ = std::move(run);
        });
    }

    void try_source_edits() {
        constexpr std::size_t kTries = 4;
        const std::vector<Conflict>& conflicts = found_.before.result.conflicts;
        const auto worst = std::ranges::find_if(conflicts, [](const Conflict& conflict) {
            return conflict.curable && !conflict.is_guessed;
        });
        if (worst == conflicts.end() || !options_.keep.empty()) return;
        double best = found_.before.result.length() * (1 - Gain::kLeastPercent / 100);
        for (const Edits& edits :
             promising_source_edits(design_, found_.before.image, worst->tile, kTries)) {
            ++found_.simulations;
            Diagnostics().attempt([&] {
                const Run run = evaluate(design_.build(edits), options_.run);
                if (run.result.status != Status::finished || run.first_breach() != nullptr ||
                    run.result.length() >= best)
                    return;
                found_.source_edits = edits;
                found_.source_length = run.result.length();
                best = run.result.length() * (1 - Gain::kLeastPercent / 100);
            });
        }
    }

    /// Several descents on the cheap cost, each from the given placement.
    void anneal() {
        const std::uint64_t until = std::max<std::uint64_t>(budget_ / 4, 1);
        for (std::uint64_t round = 0; round < until && goes_on(until); ++round) {
            Floorplan plan = Floorplan::as_placed(image_);
            rearranger_.anneal(plan, [&] { return goes_on(until); });
            confirm(plan);
        }
    }

    /// Small changes to the best so far, for what only a simulation shows.
    void refine() {
        const std::uint64_t until = budget_ - budget_ / 8;
        for (std::uint64_t round = 0; round < 2 * budget_ && goes_on(until); ++round) {
            Floorplan plan = best_;
            rearranger_.shake(plan);
            if (round % 2 == 1) rearranger_.improve(plan, 2 * movable_.size(), 0);
            confirm(plan);
        }
    }

    void undo_needless_moves(std::uint64_t until) {
        for (std::size_t index = 0; index < movable_.size() && goes_on(until); ++index) {
            Floorplan plan = best_;
            if (rearranger_.move_back(plan, movable_[index])) confirm(plan);
        }
    }

    const FrontEnd& design_;
    const Image image_;  // With no guessed accesses.
    const SearchOptions& options_;
    Twins twins_;
    std::vector<BufferSetId> movable_;
    Rearranger rearranger_;
    Floorplan best_;
    Score score_;
    Score own_score_;  // The same in the run as asked for.
    std::optional<Run> best_run_;
    std::uint64_t settling_work_ = 0;
    std::set<Addresses> seen_;
    std::uint64_t budget_ = 0;
    FoundPlacement found_;
};

}  // namespace

Build legal_start(const FrontEnd& design, const std::vector<std::string>& keep) {
    Build given = design.build_to_run();
    const auto fault =
        std::ranges::find(given.diagnostics.all(), Severity::error, &Diagnostic::severity);
    Edits freed;
    if (fault != given.diagnostics.all().end() && !fault->rule.empty()) {
        for (const BufferSetId id : movable_sets(given.image, keep)) {
            for (const SetName& name : given.image.sets[id].names) {
                if (name.placed) freed.emplace_back(edit::Place{given.image.name(name.label)});
            }
        }
    }
    Build start = freed.empty() ? given : design.build(freed);
    if (!freed.empty()) start.diagnostics.add(new_start_warning(*fault));
    start.diagnostics.throw_if_errors();
    return start;
}

FoundPlacement find_placement(const FrontEnd& design, const Build& start,
                              const SearchOptions& options) {
    return Search(design, start.image, options).run(evaluate(start, options.run));
}

}  // namespace aiestall
