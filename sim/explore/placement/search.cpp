#include "sim/explore/placement/search.h"

#include <algorithm>
#include <set>

#include "sim/explore/evaluate.h"
#include "sim/explore/placement/rearranger.h"
#include "sim/input/graph/lowering/map_design.h"

namespace aiestall {
namespace {

bool is_in_a_compute_tile(const BufferSet& set) {
    return set.kind != BufferSet::Kind::shared && set.kind != BufferSet::Kind::reserved;
}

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
        const BufferSet& set = image.sets[id];
        if (is_in_a_compute_tile(set) && !set.homes.empty() && !kept.contains(id))
            movable.push_back(id);
    }
    return movable;
}

/// `design` with every buffer pinned where `plan` has it.
Design pinned(Design design, const Image& image, const Floorplan& plan) {
    std::map<std::string, std::vector<RequestedPlace>> requests;
    for (const BufferSet& set : image.sets) {
        for (const SetName& name : set.names) {
            for (const BufferId buffer : set.buffers) {
                requests[image.name(name.label)].push_back(
                    {.tile = plan.spot_of(buffer)->tile, .address = plan.spot_of(buffer)->address});
            }
        }
    }
    std::erase_if(design.placements, [](const Placement& placement) {
        return placement.of.kind == Terminal::Kind::kernel;
    });
    for (std::size_t node = 0; node < design.kernels.size(); ++node) {
        for (PortIndex port = 0; port <= design.kernels[node].function->stack_port(); ++port) {
            const Terminal terminal{Terminal::Kind::kernel, node, port};
            if (const auto found = requests.find(design.name(terminal)); found != requests.end())
                design.placements.push_back({terminal, {}, found->second});
        }
    }
    for (Net& net : design.nets) {
        if (!design.has_dma_fifo(net)) continue;
        for (const std::string& name :
             {net.name + ".fifo", net.name + ".fifo." + design.name(net.to)}) {
            if (const auto found = requests.find(name); found != requests.end())
                net.fifo_place = found->second.front();
        }
    }
    return design;
}

class Search {
public:
    /// Simulates the design with its buffers where a plan has them.
    using Trial = std::function<Run(const Floorplan&)>;

    Search(Trial trial, const Image& image, const SearchOptions& options)
        : trial_(std::move(trial)),
          image_(image),
          options_(options),
          movable_(movable_sets(image, options.keep)),
          rearranger_(image, movable_, options.seed),
          best_(Floorplan::as_placed(image)) {}

    FoundPlacement run(Run before) {
        found_.after = found_.before = std::move(before);
        found_.has_nothing_to_go_on = rearranger_.costs().empty();
        budget_ = options_.budget > 0 ? options_.budget : default_budget();
        score_ = score_of(found_.before.result, best_);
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

    [[nodiscard]] Score score_of(const Result& result, const Floorplan& plan) const {
        std::size_t moved = 0;
        for (const BufferId id : image_.buffers.ids())
            moved += rearranger_.has_moved(plan, id) ? 1 : 0;
        return {std::ranges::count(result.findings, Severity::error, &Diagnostic::severity),
                result.iteration_cycles, total_cycles(result, CoreState::memory), moved};
    }

    [[nodiscard]] bool goes_on(std::uint64_t until) const {
        return (!options_.on_progress || options_.on_progress(found_.simulations, budget_)) &&
               found_.simulations < until;
    }

    void confirm(const Floorplan& plan) {
        if (!seen_.insert(addresses_of(plan)).second) return;
        ++found_.simulations;
        // The cheap cost knows nothing of routes, so a candidate can still be illegal.
        Diagnostics().attempt([&] {
            Run run = trial_(plan);
            const Score score = score_of(run.result, plan);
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

    Trial trial_;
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

std::set<std::string> kept_names(const Image& image, const std::vector<std::string>& keep) {
    std::set<std::string> names;
    for (const BufferSetId set : kept_sets(image, keep)) {
        for (const SetName& name : image.sets[set].names) names.insert(image.name(name.label));
    }
    return names;
}

FoundPlacement find_placement(const Design& design, const SearchOptions& options) {
    Diagnostics diagnostics;
    const Image image = map_design(design, diagnostics);
    const auto trial = [&](const Floorplan& plan) {
        return evaluate(pinned(design, image, plan), options.run);
    };
    return Search(trial, image, options).run(evaluate(design, options.run));
}

FoundPlacement find_placement(const Image& image, const SearchOptions& options) {
    const auto trial = [&](const Floorplan& plan) {
        Image moved = image;
        for (const BufferId id : moved.buffers.ids())
            moved.buffers[id].requested.address = moved.buffers[id].address =
                plan.spot_of(id)->address;
        return evaluate(std::move(moved), options.run);
    };
    return Search(trial, image, options).run(evaluate(image, options.run));
}

}  // namespace aiestall
