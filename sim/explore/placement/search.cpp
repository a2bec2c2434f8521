#include "sim/explore/placement/search.h"

#include <algorithm>
#include <set>

#include "sim/explore/evaluate.h"
#include "sim/explore/placement/rearranger.h"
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

/// Every buffer that could move, pinned where `plan` has it.
Edits edits_for(const Image& image, const Floorplan& plan) {
    Edits edits;
    for (const BufferSet& set : image.sets) {
        if (!set.is_movable()) continue;
        std::vector<RequestedPlace> places;
        places.reserve(set.buffers.size());
        for (const BufferId buffer : set.buffers)
            places.push_back(
                {.tile = plan.spot_of(buffer)->tile, .address = plan.spot_of(buffer)->address});
        for (const SetName& name : set.names)
            edits.emplace_back(edit::Place{image.name(name.label), places});
    }
    return edits;
}

class Search {
public:
    Search(const FrontEnd& design, const Image& image, const SearchOptions& options)
        : design_(design),
          image_(image),
          options_(options),
          movable_(movable_sets(image, options.keep)),
          rearranger_(image, movable_, options.seed),
          best_(Floorplan::as_placed(image)) {}

    FoundPlacement run(Run before) {
        found_.after = found_.before = std::move(before);
        found_.has_nothing_to_go_on = rearranger_.costs().empty();
        budget_ = options_.budget > 0 ? options_.budget : default_budget();
        score_ = score_of(found_.before, best_);
        seen_.insert(addresses_of(best_));
        if (found_.before.result.status == Status::finished && !movable_.empty()) {
            anneal();
            undo_needless_moves(budget_ / 2);
            refine();
            undo_needless_moves(budget_);
        }

        found_.moved = std::get<3>(score_);
        return std::move(found_);
    }

private:
    using Score = std::tuple<std::ptrdiff_t, double, Cycle, std::size_t>;
    using Addresses = std::vector<std::pair<Tile, Bytes>>;

    // It goes by the work in a run and not by the time, so that every machine finds the same.
    [[nodiscard]] std::uint64_t default_budget() const {
        constexpr std::uint64_t kTileCycles = 100'000'000;
        const std::uint64_t run = 1 + found_.before.result.cycles * image_.cores.size();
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
        // Where the work is fixed, the run's length is what counts.
        const double length = image_.ending.has_fixed_work()
                                  ? static_cast<double>(run.result.cycles)
                                  : run.result.iteration_cycles;
        return {std::ranges::count(run.verdicts, Severity::error, &Diagnostic::severity), length,
                total_cycles(run.result, CoreState::memory), moved};
    }

    [[nodiscard]] bool goes_on(std::uint64_t until) {
        found_.was_interrupted =
            found_.was_interrupted ||
            (options_.on_progress && !options_.on_progress(found_.simulations, budget_));
        return !found_.was_interrupted && found_.simulations < until;
    }

    void confirm(const Floorplan& plan) {
        if (!seen_.insert(addresses_of(plan)).second) return;
        ++found_.simulations;
        // The cheap cost knows nothing of routes, so a candidate can still be illegal.
        Diagnostics().attempt([&] {
            Run run = evaluate(design_.build(edits_for(image_, plan)), options_.run);
            const Score score = score_of(run, plan);
            if (run.result.status != Status::finished || score >= score_) return;
            score_ = score;
            best_ = plan;
            found_.after = std::move(run);
        });
    }

    /// Several descents on the cheap cost, each from the given placement.
    void anneal() {
        const std::uint64_t until = std::max<std::uint64_t>(budget_ / 4, 1);
        for (std::uint64_t round = 0; round < until && goes_on(until); ++round) {
            Floorplan plan = Floorplan::as_placed(image_);
            for (const double tolerance : {0.5, 0.2, 0.05, 0.0, 0.0}) {
                if (goes_on(until)) rearranger_.improve(plan, 20 * movable_.size(), tolerance);
            }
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
    const Image& image_;
    const SearchOptions& options_;
    std::vector<BufferSetId> movable_;
    Rearranger rearranger_;
    Floorplan best_;
    Score score_;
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
