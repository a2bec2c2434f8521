#include "sim/explore/placement/pair_costs.h"

#include <algorithm>
#include <set>

#include "sim/analysis/banks/self_conflicts.h"
#include "sim/mapping/constraints/bank_rules.h"

namespace aiestall {

PairCosts::PairCosts(const Image& image) : image_(image) {
    add_own_conflicts();
    add_rivals();
}

void PairCosts::add(BufferId one, BufferId other, double cycles) {
    if (one != other && cycles > 0)
        weights_[{std::min(one, other), std::max(one, other)}] += cycles;
}

// With every buffer at one address, all that a core accesses in one cycle collides.
void PairCosts::add_own_conflicts() {
    Image piled = image_;
    for (Buffer& buffer : piled.buffers) {
        buffer.tile = {};
        buffer.address = 0;
    }
    for (const ConflictCount& conflict : forecast(piled).outcome.conflicts) {
        std::vector<BufferId> parties;
        for (const RegionId region : conflict.key.regions) {
            if (region) parties.push_back(image_.regions[region].buffer);
        }
        for (std::size_t one = 1; one < parties.size(); ++one) {
            for (std::size_t other = 0; other < one; ++other)
                add(parties[one], parties[other],
                    static_cast<double>(conflict.stall_cycles) /
                        static_cast<double>(parties.size() - 1));
        }
    }
}

// A core's access meets another agent's as often as that one is in the bank.
void PairCosts::add_rivals() {
    constexpr double kDmaWordsAnAccess = 4;
    const Forecast foreseen = forecast(image_);
    for (const KernelCounters& kernel : foreseen.outcome.kernels) calls_.push_back(kernel.calls);
    std::map<BufferId, std::map<KernelId, double>> accesses;
    for (const auto& [key, count] : foreseen.accesses)
        accesses[std::get<0>(key)][std::get<2>(key)] += static_cast<double>(count);
    std::map<Tile, std::vector<BufferId>> may_hold;
    for (const BufferId id : image_.buffers.ids()) {
        for (const Tile home : image_.sets[image_.buffers[id].set].homes)
            may_hold[home].push_back(id);
    }
    const auto load_of = [&](BufferId buffer, KernelId kernel, BufferId other) {
        const BufferSet& theirs = image_.sets[image_.buffers[other].set];
        const auto busy = [&](KernelId user) {
            return 1 + static_cast<double>(
                           foreseen.outcome.kernels[user.index].cycles[CoreState::executing]);
        };
        const std::size_t halves = theirs.buffers.size();
        const bool in_step = halves == image_.sets[image_.buffers[buffer].set].buffers.size() &&
                             half_of(image_, buffer) == half_of(image_, other);
        // While the kernel holds a half, nobody else is in it.
        if (std::ranges::count(theirs.users, kernel) > 0 && theirs.locked &&
            (halves == 1 || in_step))
            return 0.0;
        const double words = static_cast<double>(image_.buffers[other].bytes) / kWordBytes *
                             static_cast<double>(foreseen.outcome.kernels[kernel.index].calls);
        double load =
            theirs.has_dma() ? std::min(1.0, words / busy(kernel)) / kDmaWordsAnAccess : 0;
        if (const auto found = accesses.find(other); found != accesses.end()) {
            for (const auto& [user, count] : found->second) {
                if (image_.tile_of(user) != image_.tile_of(kernel)) load += count / busy(user);
            }
        }
        return load;
    };
    for (const auto& [buffer, users] : accesses) {
        std::set<BufferId> others;
        for (const Tile home : image_.sets[image_.buffers[buffer].set].homes)
            others.insert(may_hold[home].begin(), may_hold[home].end());
        for (const BufferId other : others) {
            for (const auto& [kernel, count] : users)
                add(buffer, other, count * load_of(buffer, kernel, other));
        }
    }
}

std::uint64_t PairCosts::calls_of(BufferSetId set) const {
    std::uint64_t most = 0;
    for (const KernelId user : image_.sets[set].users) most = std::max(most, calls_[user.index]);
    return most;
}

double PairCosts::between(BufferSetId set, BufferSetId other) const {
    double cycles = 0;
    for (const auto& [pair, weight] : weights_) {
        const BufferSetId first = image_.buffers[pair.first].set;
        const BufferSetId second = image_.buffers[pair.second].set;
        if ((first == set && (!other || second == other)) ||
            (second == set && (!other || first == other)))
            cycles += weight;
    }
    return cycles;
}

double PairCosts::of(const MemoryPlan& plan, BufferId buffer) const {
    const Tile tile = plan.spot_of(buffer)->tile;
    const Bytes bank_bytes = image_.device.shape_of(tile).memory.logical_bank_bytes();
    const auto share_in = [&](BufferId id, unsigned bank) {
        const Bytes address = plan.spot_of(id)->address;
        const Bytes bytes = image_.buffers[id].bytes;
        return static_cast<double>(std::min(address + bytes, (bank + 1) * bank_bytes) -
                                   std::max(address, bank * bank_bytes)) /
               bytes;
    };
    const BankSpan mine = plan.span_of(buffer);
    double cost = 0;
    for (const BufferId other : plan.residents(tile)) {
        if (other == buffer || !plan.share_a_bank(buffer, other)) continue;
        const auto weight = weights_.find({std::min(buffer, other), std::max(buffer, other)});
        if (weight == weights_.end()) continue;
        const BankSpan theirs = plan.span_of(other);
        for (unsigned bank = std::max(mine.first, theirs.first);
             bank <= std::min(mine.last, theirs.last); ++bank)
            cost += weight->second * share_in(buffer, bank) * share_in(other, bank);
    }
    return cost;
}

}  // namespace aiestall
