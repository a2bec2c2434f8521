#include "sim/analysis/banks/likely_conflicts.h"

#include <fmt/format.h>
#include <cmath>
#include <set>

#include <algorithm>

#include "sim/mapping/constraints/bank_rules.h"
#include "sim/support/wording.h"

namespace aiestall {
namespace {

class LikelyConflicts {
public:
    LikelyConflicts(const Image& image, const Forecast& foreseen)
        : image_(image), foreseen_(foreseen), plan_(Floorplan::as_placed(image)) {}

    void add_own(const Conflict& conflict, const std::vector<Advice>& advice) {
        const double cost = per_call(conflict.stall_cycles, conflict.kernel_id);
        const auto cure = std::ranges::find_if(advice, [&](const Advice& piece) {
            return piece.kernel == conflict.kernel && piece.buffers == conflict.buffers;
        });
        const bool is_assumed = image_.kernels[conflict.kernel_id].is_assumed;
        add(cost, conflict.buffer_ids,
            fmt::format("{} {} lose {:.4g} cycles a call to itself: {} meet{} in bank {} of {}",
                        conflict.kernel, is_assumed ? "would, by its assumed program," : "will",
                        cost, join(conflict.parties),
                        conflict.parties.size() == 1 ? "s itself" : "", conflict.bank,
                        tile_phrase(conflict.tile)),
            cure != advice.end() && !cure->settings.empty() ? "try " + cure->command_line()
            : conflict.curable                              ? "put them in different banks"
            : conflict.pc
                ? fmt::format("no placement parts them; the bundle is at PC {}", *conflict.pc)
                : "give both accesses one resource=");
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

    std::vector<Diagnostic> ranked() {
        std::vector<Diagnostic> findings;
        findings.reserve(by_cost_.size());
        for (auto& entry : by_cost_) findings.push_back(std::move(entry.second));
        return findings;
    }

private:
    [[nodiscard]] double per_call(std::uint64_t count, KernelId kernel) const {
        return static_cast<double>(count) /
               static_cast<double>(foreseen_.outcome.kernels[kernel.index].calls);
    }

    void add(double cost, const std::vector<BufferId>& buffers, std::string problem,
             std::string hint) {
        const Buffer& last = image_.buffers[buffers.back()];
        Diagnostic finding{
            last.requested.tile ? last.requested.where : image_.labels[last.label].where,
            std::move(problem), std::move(hint), Severity::warning, "bank_conflict"};
        for (const BufferId buffer : buffers) finding.buffers.push_back(image_.name(buffer));
        by_cost_.emplace(cost, std::move(finding));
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
        std::string rival = neighbour ? "kernel " + image_.name(neighbour) : "";
        if (theirs.has_dma() && load < kDmaLoad)
            std::tie(load, rival) = std::pair(kDmaLoad, "a DMA");
        const bool is_unknown_system = theirs.kind == BufferSet::Kind::system &&
                                       std::ranges::any_of(theirs.users, [&](KernelId user) {
                                           return image_.kernels[user].is_assumed;
                                       });
        if (load == 0 && is_unknown_system)
            std::tie(load, rival) = std::pair(kSystemLoad, "the stack and statics there");
        if (load == 0 ||
            !seen_.emplace(kernel, std::min(buffer, other), std::max(buffer, other)).second)
            return;
        add(accesses * load, {buffer, other},
            fmt::format(
                "{} may lose about {:g} cycles a call to {}: {} and {}{} share bank {} of {}",
                image_.name(kernel), std::ceil(accesses * load), rival, image_.name(buffer),
                image_.name(other), &mine == &theirs ? ", its other half," : "", bank,
                tile_phrase(image_.buffers[buffer].tile)),
            "it depends on timing, which 'run' has; different banks rule it out");
    }

    const Image& image_;
    const Forecast& foreseen_;
    Floorplan plan_;
    std::set<std::tuple<KernelId, BufferId, BufferId>> seen_;
    std::multimap<double, Diagnostic, std::greater<>> by_cost_;
};

}  // namespace

std::vector<Diagnostic> likely_conflicts(const Image& image, const Forecast& foreseen,
                                         const Result& layout) {
    LikelyConflicts conflicts(image, foreseen);
    for (const Conflict& conflict : layout.conflicts) conflicts.add_own(conflict, layout.advice);
    conflicts.add_rivals();
    return conflicts.ranked();
}

}  // namespace aiestall
