#include "sim/analysis/banks/likely_conflicts.h"

#include <set>

#include <algorithm>

#include "sim/mapping/constraints/bank_rules.h"

namespace aiestall {
namespace {

class LikelyConflicts {
public:
    LikelyConflicts(const Image& image, const Forecast& foreseen)
        : image_(image), foreseen_(foreseen), plan_(MemoryPlan::as_placed(image)) {}

    void add_own(const Conflict& conflict, std::size_t index) {
        found_.push_back({.cycles_a_call = per_call(conflict.stall_cycles, conflict.kernel_id),
                          .kernel = conflict.kernel_id,
                          .buffers = conflict.buffer_ids,
                          .own = index});
    }

    void add_rivals() {
        for (const auto& [key, accesses] : foreseen_.accesses) {
            const auto& [buffer, bank, kernel] = key;
            for (const BufferId other : plan_.residents(image_.buffers[buffer].tile)) {
                if (other != buffer && plan_.span_of(other).meets({bank, bank}))
                    weigh(buffer, bank, kernel, per_call(accesses, kernel), other);
            }
        }
    }

    std::vector<LikelyConflict> ranked() {
        std::ranges::stable_sort(found_, std::greater{}, &LikelyConflict::cycles_a_call);
        return std::move(found_);
    }

private:
    [[nodiscard]] double per_call(std::uint64_t count, KernelId kernel) const {
        return static_cast<double>(count) /
               static_cast<double>(foreseen_.outcome.kernels[kernel.index].calls);
    }

    /// The share of cycles in which other cores use `other` in `bank`, and the busiest of them.
    [[nodiscard]] std::pair<double, KernelId> neighbours_load(BufferId other, unsigned bank,
                                                              KernelId kernel) const {
        std::pair<double, KernelId> most;
        for (const KernelId user : image_.sets[image_.buffers[other].set].users) {
            const auto found = foreseen_.accesses.find({other, bank, user});
            if (found == foreseen_.accesses.end() || image_.tile_of(user) == image_.tile_of(kernel))
                continue;
            const Cycle cycles = foreseen_.outcome.kernels[user.index].cycles[CoreState::executing];
            most = std::max(most, {std::min(1.0, static_cast<double>(found->second) /
                                                     static_cast<double>(cycles)),
                                   user});
        }
        return most;
    }

    void weigh(BufferId buffer, unsigned bank, KernelId kernel, double accesses, BufferId other) {
        // A DMA visits a bank in every fourth cycle; a program that is not known may spill
        // anywhere.
        constexpr double kDmaLoad = 0.25;
        constexpr double kSystemLoad = 0.02;
        const BufferSet& mine = image_.sets[image_.buffers[buffer].set];
        const BufferSet& theirs = image_.sets[image_.buffers[other].set];
        const bool is_own = std::ranges::count(theirs.users, kernel) > 0;
        // While the kernel holds one of its halves, nobody else is in it.
        if (is_own && theirs.locked &&
            (theirs.buffers.size() == 1 || (mine.buffers.size() == theirs.buffers.size() &&
                                            half_of(image_, buffer) == half_of(image_, other))))
            return;
        auto [load, neighbour] = neighbours_load(other, bank, kernel);
        LikelyConflict::Rival rival = LikelyConflict::Rival::core;
        if (theirs.has_dma() && load < kDmaLoad)
            std::tie(load, rival) = std::pair(kDmaLoad, LikelyConflict::Rival::dma);
        const bool is_unknown_system = theirs.kind == BufferSet::Kind::system &&
                                       std::ranges::any_of(theirs.users, [&](KernelId user) {
                                           return image_.kernels[user].is_assumed;
                                       });
        if (load == 0 && is_unknown_system)
            std::tie(load, rival) = std::pair(kSystemLoad, LikelyConflict::Rival::system_memory);
        if (load == 0 ||
            !seen_.emplace(kernel, std::min(buffer, other), std::max(buffer, other)).second)
            return;
        found_.push_back({accesses * load, kernel, {buffer, other}, rival, 0, neighbour, bank});
    }

    const Image& image_;
    const Forecast& foreseen_;
    MemoryPlan plan_;
    std::set<std::tuple<KernelId, BufferId, BufferId>> seen_;
    std::vector<LikelyConflict> found_;
};

}  // namespace

std::vector<LikelyConflict> likely_conflicts(const Image& image, const Forecast& foreseen,
                                             const Result& layout) {
    LikelyConflicts conflicts(image, foreseen);
    for (std::size_t index = 0; index < layout.conflicts.size(); ++index)
        conflicts.add_own(layout.conflicts[index], index);
    conflicts.add_rivals();
    return conflicts.ranked();
}

}  // namespace aiestall
