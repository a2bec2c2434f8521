#include "sim/explore/placement/buffer_search.h"

#include <set>

#include "sim/explore/evaluate.h"
#include "sim/explore/placement/rearranger.h"
#include "sim/explore/placement/repeated_groups.h"
#include "sim/explore/trials/reliefs.h"

namespace aiestall {
namespace {

RepeatedGroups groups_without_guesses(Image image, const std::vector<std::string>& keep) {
    end_guessed_conflicts(image);
    return {image, movable_sets(image, keep), RepeatedGroups::Extent::memories};
}

class BufferSearch {
public:
    BufferSearch(const FrontEnd& design, const Judged& given, SearchEffort& effort,
                 std::uint64_t until)
        : design_(design),
          effort_(effort),
          options_(effort.options),
          first_(effort.simulations),
          budget_(until - std::min(until, first_)),
          groups_(groups_without_guesses(given.run.image, options_.keep)),
          image_(groups_.confined()),
          movable_(groups_.originals()),
          rearranger_(image_, movable_, options_.seed),
          plan_(groups_.start()),
          found_{given} {}

    SearchedBuffers run() {
        found_.has_nothing_to_go_on = rearranger_.costs().empty();
        seen_.insert(addresses_of(MemoryPlan::as_placed(image_)));
        if (!movable_.empty()) {
            anneal();
            undo_needless_moves(budget_ / 2);
            refine();
            undo_needless_moves(budget_);
        }
        return std::move(found_);
    }

private:
    using Addresses = std::vector<std::pair<Tile, Bytes>>;

    [[nodiscard]] Addresses addresses_of(const MemoryPlan& plan) const {
        Addresses addresses;
        for (const BufferId id : image_.buffers.ids())
            addresses.emplace_back(plan.spot_of(id)->tile, plan.spot_of(id)->address);
        return addresses;
    }

    [[nodiscard]] bool can_gain(std::uint64_t simulations) {
        const Judged& best = found_.best;
        const bool has_no_conflict = best.score.broken_constraints == 0 &&
                                     std::ranges::all_of(best.run.paced().outcome.conflicts,
                                                         [](const ConflictCount& conflict) {
                                                             return conflict.lost_cycles == 0;
                                                         });
        return !has_no_conflict && !best.is_at_lower_bound() &&
               effort_.goes_on(first_ + simulations);
    }

    /// The run as asked for is the cheaper one. What is no better in any way there is dropped.
    [[nodiscard]] bool is_promising(const Judged& candidate) const {
        const Score& own = candidate.own;
        const Score& best = found_.best.own;
        return candidate.run.result.assumed_kernel() != nullptr ||
               own.broken_constraints < best.broken_constraints || own.length < best.length ||
               own.stalls_an_iteration < best.stalls_an_iteration ||
               (own.moved < best.moved && own.stalls_an_iteration == best.stalls_an_iteration);
    }

    void confirm(MemoryPlan plan) {
        groups_.stamp(plan);
        if (!seen_.insert(addresses_of(plan)).second) return;
        ++effort_.simulations;
        // The cheap cost knows nothing of routes, so a candidate can still be illegal.
        Diagnostics().attempt([&] {
            Judged candidate(
                evaluate(design_.build(pinning(image_, plan, movable_sets(image_))), options_.run));
            for (const BufferId id : image_.buffers.ids())
                candidate.own.moved += rearranger_.has_moved(plan, id) ? 1 : 0;
            if (!candidate.finishes() || !is_promising(candidate)) return;
            candidate.find_steady_state(options_.run);
            if (!candidate.is_better_than(found_.best)) return;
            found_.best = std::move(candidate);
            found_.stamped_groups = 0;
            for (const RepeatedGroups::Kind& kind : groups_.kinds())
                found_.stamped_groups += kind.size();
            plan_ = plan;
        });
    }

    /// Several descents on the cheap cost, each from the given placement.
    void anneal() {
        const std::uint64_t until = std::min(std::max<std::uint64_t>(budget_ / 4, 1), budget_);
        for (std::uint64_t round = 0; round < until && can_gain(until); ++round) {
            MemoryPlan plan = groups_.start();
            rearranger_.anneal(plan, [&] { return effort_.goes_on(first_ + until); });
            confirm(plan);
        }
    }

    /// Small changes to the best so far, for what only a simulation shows.
    void refine() {
        const std::uint64_t until = budget_ - budget_ / 8;
        for (std::uint64_t round = 0; round < 2 * budget_ && can_gain(until); ++round) {
            MemoryPlan plan = plan_;
            rearranger_.shake(plan);
            if (round % 2 == 1) rearranger_.improve(plan, 2 * movable_.size(), 0);
            confirm(plan);
        }
    }

    void undo_needless_moves(std::uint64_t until) {
        for (std::size_t index = 0; index < movable_.size() && found_.best.score.moved > 0 &&
                                    effort_.goes_on(first_ + until);
             ++index) {
            MemoryPlan plan = plan_;
            if (rearranger_.move_back(plan, movable_[index])) confirm(plan);
        }
    }

    const FrontEnd& design_;
    SearchEffort& effort_;
    const SearchOptions& options_;
    std::uint64_t first_;  // The simulations before its own.
    std::uint64_t budget_;
    RepeatedGroups groups_;
    const Image& image_;  // With no guessed accesses.
    const std::vector<BufferSetId>& movable_;
    Rearranger rearranger_;
    MemoryPlan plan_;  // That of the best, once there is a better one than the given.
    std::set<Addresses> seen_;
    SearchedBuffers found_;
};

}  // namespace

SearchedBuffers search_buffers(const FrontEnd& design, const Judged& given, SearchEffort& effort,
                               std::uint64_t until) {
    return BufferSearch(design, given, effort, until).run();
}

}  // namespace aiestall
