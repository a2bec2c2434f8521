#include "sim/explore/placement/search.h"

#include <fmt/format.h>

#include <set>
#include <span>

#include "sim/explore/evaluate.h"
#include "sim/explore/lookahead.h"
#include "sim/explore/placement/buffer_search.h"
#include "sim/explore/placement/fewest_rules.h"
#include "sim/explore/placement/group_search.h"
#include "sim/explore/placement/source_edits.h"
#include "sim/explore/trials/assessment.h"
#include "sim/explore/trials/steady_state.h"
#include "sim/report/sentences/findings.h"
#include "sim/support/wording.h"

namespace aiestall {
namespace {

void refuse_unknown_names(const Image& image, const std::vector<std::string>& keep) {
    std::vector<std::string> names;
    for (const BufferSet& set : image.sets) {
        for (const SetName& name : set.names)
            names.insert(names.end(), {image.name(name.label), name.adf});
    }
    for (const KernelId id : image.kernels.ids())
        names.insert(names.end(),
                     {image.name(id), image.name(id).substr(0, image.name(id).find('.'))});
    for (const IoPort& port : image.io_ports) names.push_back(image.name(port.label));
    for (const std::string& pattern : keep) {
        if (std::ranges::none_of(names,
                                 [&](const std::string& name) { return matches(pattern, name); }))
            throw InputError({}, fmt::format("--keep '{}' names no memory, kernel or io", pattern),
                             suggest(pattern, names, "names"));
    }
}

std::size_t buffers_moved(const Image& before, const Image& after) {
    std::map<std::string, std::pair<Tile, Bytes>> places;
    for (const Buffer& buffer : before.buffers)
        places[before.name(buffer.label)] = {buffer.tile, buffer.address};
    return std::ranges::count_if(after.buffers, [&](const Buffer& buffer) {
        const auto place = places.find(after.name(buffer.label));
        return place == places.end() || place->second != std::pair(buffer.tile, buffer.address);
    });
}

/// How many cores the kernels of `image` take with the edits of a `floorplan`.
std::size_t cores_in(const Edits& floorplan, const Image& image) {
    std::map<std::string, Tile> tiles;
    for (const KernelId id : image.kernels.ids()) tiles[image.name(id)] = image.tile_of(id);
    for (const Edit& change : floorplan) {
        const auto* move = std::get_if<edit::MoveKernel>(&change);
        if (move != nullptr && tiles.contains(move->kernel)) tiles[move->kernel] = move->tile;
    }
    std::set<Tile> cores;
    for (const auto& entry : tiles) cores.insert(entry.second);
    return cores.size();
}

/// The best that was found on one floorplan.
struct Contender {
    SearchedBuffers buffers;
    std::optional<Judged> start;  ///< None where only groups were searched.
    std::optional<PlacementRules> rules;
};

class PlacementSearch {
public:
    PlacementSearch(const FrontEnd& design, const Build& start, const SearchOptions& options)
        : design_(design),
          start_(start),
          options_(options),
          effort_{options, options.budget},
          finds_rules_(!options.pins_everything && design.takes_placement_rules()) {}

    FoundPlacement run() {
        const std::vector<Edits> floorplans =
            design_.floorplans({options_.moves_given_tiles, options_.keep});
        // The groups of a large design are searched while the whole is simulated.
        RunOptions apart = options_.run;
        if (is_small(start_.image)) apart.jobs = 1;
        TaskRunner whole(1, apart,
                         [&](std::size_t, const RunOptions& run) { given_.emplace(start_, run); });
        whole.start();
        std::optional<Contender> best = by_groups(design_, start_.image);
        whole.await(0);
        const Judged& given = *given_;
        FoundPlacement found{
            .before = given.run, .after = given.run, .floorplan = floorplans.front()};
        if (given.run.result.status != Status::finished) return found;
        const std::uint64_t budget = options_.budget > 0 ? options_.budget : default_budget(given);
        const std::size_t others = others_to_try(floorplans.size() - 1, budget);
        // A budget that the user gives is for all floorplans together.
        const std::uint64_t share = others == 0           ? 0
                                    : options_.budget > 0 ? budget / 2 / others
                                                          : std::max<std::uint64_t>(budget / 4, 2);
        effort_.budget =
            options_.budget > 0 ? budget : effort_.simulations + budget + others * share;
        if (!best) {
            best = by_buffers(design_, given, effort_.budget - others * share);
        } else if (!best->buffers.best.is_better_than(given)) {
            best = Contender{{given}};
        }
        std::unique_ptr<const FrontEnd> moved;
        for (const Edits& floorplan : std::span(floorplans).subspan(1, others)) {
            // The bound of kernels that share a core does not hold once they are parted.
            const Image& so_far = best->buffers.best.run.image;
            if ((best->buffers.best.is_at_lower_bound() &&
                 cores_in(floorplan, so_far) <= so_far.cores.size()) ||
                !effort_.goes_on(effort_.budget))
                break;
            Diagnostics().attempt([&] {
                std::unique_ptr<const FrontEnd> other = design_.with(floorplan);
                std::optional<Contender> contender = on_floorplan(*other, share);
                if (!contender || moves_a_kept_io(contender->buffers.best.run.image) ||
                    !is_worth_a_move(contender->buffers.best, best->buffers.best))
                    return;
                best = std::move(contender);
                moved = std::move(other);
                found.floorplan = floorplan;
            });
        }
        conclude(moved ? *moved : design_, *best, budget, found);
        return found;
    }

private:
    // It goes by the work in a run and not by the time, so that every machine finds the same.
    static std::uint64_t default_budget(const Judged& given) {
        constexpr std::uint64_t kTileCycles = 100'000'000;
        const Image& image = given.run.image;
        const std::uint64_t run =
            1 + given.run.result.cycles * image.cores.size() + given.settling_work / 2;
        return std::clamp<std::uint64_t>(kTileCycles / run / (is_small(image) ? 1 : 2),
                                         is_small(image) ? 8 : 2, 160);
    }

    [[nodiscard]] std::size_t others_to_try(std::size_t floorplans, std::uint64_t budget) const {
        return std::min<std::size_t>(
            floorplans,
            std::max<std::uint64_t>(budget / 4, options_.moves_given_tiles && budget > 1 ? 1 : 0));
    }

    /// The router chooses the column of a port that no edit can pin, such as an external buffer's.
    [[nodiscard]] bool moves_a_kept_io(const Image& image) const {
        const FloorplanScope scope{.keep = options_.keep};
        return !std::ranges::equal(
            image.io_ports, start_.image.io_ports, [&](const IoPort& after, const IoPort& before) {
                return after.column == before.column || !scope.keeps(image.name(after.label));
            });
    }

    /// Tiles move for a shorter period, and not for fewer stalls alone.
    static bool is_worth_a_move(const Judged& other, const Judged& best) {
        return other.is_better_than(best) &&
               (other.score.broken_constraints < best.score.broken_constraints ||
                other.score.length < best.score.length * (1 - Gain::kLeastPercent / 200));
    }

    std::optional<Contender> by_groups(const FrontEnd& design, const Image& image) {
        std::optional<Contender> contender;
        if (is_small(image)) return contender;
        std::optional<StampedLayout> layout = search_groups(design, image, finds_rules_, effort_);
        if (!layout) return contender;
        ++effort_.simulations;
        Diagnostics().attempt([&] {
            contender =
                Contender{{Judged(design.build(layout->places), options_.run), layout->groups}};
            contender->buffers.best.score.moved =
                buffers_moved(image, contender->buffers.best.run.image);
            if (finds_rules_) contender->rules = std::move(layout->rules);
        });
        return contender && contender->buffers.best.finishes() &&
                       contender->buffers.best.score.broken_constraints == 0
                   ? std::move(contender)
                   : std::nullopt;
    }

    Contender by_buffers(const FrontEnd& design, const Judged& start, std::uint64_t until) {
        return {search_buffers(design, start, effort_, until), start};
    }

    std::optional<Contender> on_floorplan(const FrontEnd& design, std::uint64_t simulations) {
        Build built = design.build({});
        built.diagnostics.throw_if_errors();
        if (std::optional<Contender> stamped = by_groups(design, built.image)) return stamped;
        const std::uint64_t until = effort_.simulations++ + simulations;
        const Judged start(std::move(built), options_.run);
        return start.finishes() ? std::optional(by_buffers(design, start, until)) : std::nullopt;
    }

    void conclude(const FrontEnd& design, Contender& winner, std::uint64_t budget,
                  FoundPlacement& found) {
        const Judged& given = *given_;
        const Judged& best = winner.buffers.best;
        found.moved = buffers_moved(given.run.image, best.run.image);
        found.lower_bound = best.lower_bound();
        found.stamped_groups = winner.buffers.stamped_groups;
        found.has_nothing_to_go_on = winner.buffers.has_nothing_to_go_on && found.floorplan.empty();
        if (found.moved > 0 && &design == &design_) try_source_edits(found);
        found.simulations = effort_.simulations;
        // The gain of an assumed kernel is not known, so nothing shows which constraints keep it.
        if (finds_rules_ && is_small(best.run.image) && best.score.broken_constraints == 0 &&
            best.run.result.assumed_kernel() == nullptr)
            winner.rules =
                fewest_rules(design, *winner.start, best, Loosening::fully, effort_,
                             effort_.simulations + std::max<std::uint64_t>(budget / 2, 24));
        if (winner.rules && !winner.rules->holds.empty()) found.rules = std::move(winner.rules);
        found.was_interrupted = effort_.was_interrupted;
        found.after = best.run;
        if (!is_small(best.run.image)) return;
        // The two may be one run, and each confirms the pace in its steady state.
        if (found.after.steady) found.after.steady = std::make_shared<Run>(*found.after.steady);
        TaskRunner paces(2, options_.run, [&](std::size_t index, const RunOptions& run) {
            confirm_pace(index == 0 ? found.before : found.after, run,
                         (index == 0 ? given : best).settling_work);
        });
        paces.await(0);
        paces.await(1);
    }

    void try_source_edits(FoundPlacement& found) {
        constexpr std::size_t kTries = 4;
        const std::vector<Conflict>& conflicts = found.before.result.conflicts;
        const auto worst = std::ranges::find_if(conflicts, [](const Conflict& conflict) {
            return conflict.curable && !conflict.is_guessed;
        });
        if (worst == conflicts.end() || !options_.keep.empty()) return;
        double best = found.before.result.length() * (1 - Gain::kLeastPercent / 100);
        for (const Edits& edits :
             promising_source_edits(design_, found.before.image, worst->tile, kTries)) {
            ++effort_.simulations;
            Diagnostics().attempt([&] {
                const Run run = evaluate(design_.build(edits), options_.run);
                if (run.result.status != Status::finished || run.first_breach() != nullptr ||
                    run.result.length() >= best)
                    return;
                found.source_edits = edits;
                found.source_length = run.result.length();
                best = run.result.length() * (1 - Gain::kLeastPercent / 100);
            });
        }
    }

    const FrontEnd& design_;
    const Build& start_;
    const SearchOptions& options_;
    SearchEffort effort_;
    bool finds_rules_;
    std::optional<Judged> given_;
};

}  // namespace

Build legal_start(const FrontEnd& design, const std::vector<std::string>& keep) {
    Build given = design.build_to_run();
    const auto fault =
        std::ranges::find(given.diagnostics.all(), Severity::error, &Diagnostic::severity);
    Edits freed;
    if (fault != given.diagnostics.all().end() && !fault->rule.empty())
        free_places(given.image, movable_sets(given.image, keep), freed);
    Build start = freed.empty() ? given : design.build(freed);
    if (!freed.empty()) start.diagnostics.add(new_start_warning(*fault));
    start.diagnostics.throw_if_errors();
    refuse_unknown_names(start.image, keep);
    return start;
}

FoundPlacement find_placement(const FrontEnd& design, const Build& start,
                              const SearchOptions& options) {
    return PlacementSearch(design, start, options).run();
}

}  // namespace aiestall
