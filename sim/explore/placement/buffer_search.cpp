#include "sim/explore/placement/buffer_search.h"

#include <set>

#include "models/base/random.h"
#include "sim/explore/evaluate.h"
#include "sim/explore/lookahead.h"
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
    /// Changes a plan in the way of a round. Returns false if there is nothing to try.
    using Proposal = std::function<bool(std::uint64_t, MemoryPlan&, const RunOptions&)>;
    struct Candidate {
        std::optional<MemoryPlan> plan;
        std::optional<Judged> judged;  // None if it is illegal, or was seen before.
        bool is_settled = false;
    };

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
    [[nodiscard]] static bool is_promising(const Judged& candidate, const Score& best) {
        const Score& own = candidate.own;
        return candidate.run.result.assumed_kernel() != nullptr ||
               own.broken_constraints < best.broken_constraints || own.length < best.length ||
               own.stalls_an_iteration < best.stalls_an_iteration ||
               (own.moved < best.moved && own.stalls_an_iteration == best.stalls_an_iteration);
    }

    /// Any thread may call this.
    [[nodiscard]] Candidate judge(MemoryPlan plan, const Score& best, const RunOptions& run) {
        groups_.stamp(plan);
        Candidate candidate{plan};
        if (const std::scoped_lock lock(mutex_); seen_.contains(addresses_of(plan)))
            return candidate;
        // The cheap cost knows nothing of routes, so a candidate can still be illegal.
        Diagnostics().attempt([&] {
            Judged judged(
                evaluate(design_.build(pinning(image_, plan, movable_sets(image_))), run));
            for (const BufferId id : image_.buffers.ids())
                judged.own.moved += rearranger_.has_moved(plan, id) ? 1 : 0;
            candidate.is_settled = judged.finishes() && is_promising(judged, best);
            if (candidate.is_settled) judged.find_steady_state(run);
            candidate.judged = std::move(judged);
        });
        return candidate;
    }

    /// Returns whether it is the new best.
    bool consider(Candidate candidate) {
        if (const std::scoped_lock lock(mutex_);
            !candidate.plan || !seen_.insert(addresses_of(*candidate.plan)).second)
            return false;
        ++effort_.simulations;
        std::optional<Judged>& judged = candidate.judged;
        if (!judged || !judged->finishes() || !is_promising(*judged, found_.best.own)) return false;
        if (!candidate.is_settled &&
            !Diagnostics().attempt([&] { judged->find_steady_state(options_.run); }))
            return false;
        if (!judged->is_better_than(found_.best)) return false;
        found_.best = std::move(*judged);
        found_.stamped_groups = 0;
        for (const RepeatedGroups::Kind& kind : groups_.kinds())
            found_.stamped_groups += kind.size();
        plan_ = std::move(*candidate.plan);
        return true;
    }

    /// Each round starts from the best so far if it `builds_on_best`, and else from the given plan.
    void try_rounds(std::uint64_t rounds, bool builds_on_best, const std::function<bool()>& goes_on,
                    const Proposal& propose) {
        for (std::uint64_t round = 0; round < rounds && goes_on();) {
            const std::uint64_t first = round;
            const MemoryPlan start = builds_on_best ? plan_ : groups_.start();
            const Score best = found_.best.own;
            Lookahead<Candidate> ahead(std::min(rounds - first, kMostRoundsAhead), options_.run,
                                       [&](std::size_t index, const RunOptions& run) {
                                           MemoryPlan plan = start;
                                           return propose(first + index, plan, run)
                                                      ? judge(std::move(plan), best, run)
                                                      : Candidate{};
                                       });
            while (round < std::min(rounds, first + kMostRoundsAhead) && goes_on()) {
                if (consider(ahead.take(round++ - first)) && builds_on_best) break;
            }
        }
    }

    [[nodiscard]] Rearranger rearranger_for(std::uint64_t round) const {
        return rearranger_.seeded(options_.seed + mixed(0, mixed(round, 0)));
    }

    /// Several descents on the cheap cost.
    void anneal() {
        const std::uint64_t until = std::min(std::max<std::uint64_t>(budget_ / 4, 1), budget_);
        const std::thread::id own_thread = std::this_thread::get_id();
        try_rounds(
            until, false, [&] { return can_gain(until); },
            [&](std::uint64_t round, MemoryPlan& plan, const RunOptions& run) {
                rearranger_for(round).anneal(plan, [&] {
                    if (run.on_progress) run.on_progress({});
                    return std::this_thread::get_id() != own_thread ||
                           effort_.goes_on(first_ + until);
                });
                return true;
            });
    }

    /// Small changes to the best so far, for what only a simulation shows.
    void refine() {
        try_rounds(
            2 * budget_, true, [&] { return can_gain(budget_ - budget_ / 8); },
            [&](std::uint64_t round, MemoryPlan& plan, const RunOptions& /*run*/) {
                Rearranger rearranger = rearranger_for(budget_ + round);
                rearranger.shake(plan);
                if (round % 2 == 1) rearranger.improve(plan, 2 * movable_.size(), 0);
                return true;
            });
    }

    void undo_needless_moves(std::uint64_t until) {
        try_rounds(
            movable_.size(), true,
            [&] { return found_.best.score.moved > 0 && effort_.goes_on(first_ + until); },
            [&](std::uint64_t round, MemoryPlan& plan, const RunOptions& /*run*/) {
                return rearranger_.move_back(plan, movable_[round]);
            });
    }

    static constexpr std::uint64_t kMostRoundsAhead = 1024;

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
    std::mutex mutex_;
    std::set<Addresses> seen_;
    SearchedBuffers found_;
};

}  // namespace

SearchedBuffers search_buffers(const FrontEnd& design, const Judged& given, SearchEffort& effort,
                               std::uint64_t until) {
    return BufferSearch(design, given, effort, until).run();
}

}  // namespace aiestall
