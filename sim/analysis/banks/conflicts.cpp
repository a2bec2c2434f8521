#include "sim/analysis/banks/conflicts.h"

#include <algorithm>
#include <map>
#include <set>

#include "sim/analysis/names.h"

namespace aiestall {
namespace {

class ConflictSums {
public:
    explicit ConflictSums(const Image& image) : image_(image) {}

    void add(const ConflictCount& count) {
        const ConflictKey& key = count.key;
        if (key.kernel && key.kernel == key.rival_kernel) return add_own(count);
        if (key.kernel)
            add_bundle(add_parties(count, key.kernel, key.rival_kernel, {0, 1}), count, {0});
        // The winner had the conflict too, though it lost nothing.
        if (key.rival_kernel || !key.kernel) {
            ConflictCount won = count;
            won.stall_cycles = 0;
            add_parties(won, key.rival_kernel, key.kernel, {1, 0});
        }
    }

    [[nodiscard]] std::vector<Conflict> ranked() {
        std::vector<Conflict> conflicts;
        for (auto& [key, sum] : sums_) {
            Conflict& conflict = conflicts.emplace_back(std::move(sum.conflict));
            for (unsigned bank = 0; bank < kMaxBanks; ++bank) {
                if ((sum.physical_banks >> bank & 1U) != 0) conflict.physical_banks.push_back(bank);
            }
            for (const RegionId region : sum.regions)
                add_once(conflict.parties, party_name(image_, region));
            if (sum.stalls_by_bundle.empty()) continue;
            using Entry = std::pair<const std::uint32_t, Cycle>;
            const std::uint32_t worst =
                std::ranges::max_element(sum.stalls_by_bundle, {}, &Entry::second)->first;
            const Instruction& bundle = function_of(conflict.kernel_id).code[worst];
            conflict.where = bundle.where;
            if (function_of(conflict.kernel_id).source == ProgramSource::compiled)
                conflict.pc = bundle.pc + bundle.bank_pc_lead;
            conflict.phase = bundle.phase;
            const std::vector<Pointer>& pointers = function_of(conflict.kernel_id).pointers;
            const auto on_time =
                std::ranges::count_if(bundle.pointer_ops, [&](const PointerOp& op) {
                    return op.is_access() && op.delay == 0 &&
                           std::ranges::count(conflict.pointers, pointers[op.pointer].name) > 0;
                });
            conflict.is_delayed = conflict.against == Conflict::Rival::self && on_time < 2;
        }
        std::ranges::stable_sort(conflicts, std::greater{}, [](const Conflict& conflict) {
            return std::pair(conflict.stall_cycles, conflict.conflict_cycles);
        });
        return conflicts;
    }

private:
    using Indices = std::vector<std::size_t>;
    struct Sum {
        Conflict conflict;
        BankMask physical_banks = 0;
        std::set<RegionId> regions;
        std::map<std::uint32_t, Cycle> stalls_by_bundle;
    };

    static void add_once(std::vector<std::string>& names, const std::string& name) {
        if (std::ranges::count(names, name) == 0) names.push_back(name);
    }

    [[nodiscard]] bool is_assumed(KernelId kernel) const {
        return kernel && image_.kernels[kernel].is_assumed;
    }
    [[nodiscard]] const Function& function_of(KernelId kernel) const {
        return image_.functions[image_.kernels[kernel].function];
    }

    // Of three accesses, two into one buffer cost a cycle wherever it lies; the third is curable.
    void add_own(ConflictCount count) {
        const auto& regions = count.key.regions;
        const KernelId kernel = count.key.kernel;
        const auto add = [&](const Indices& parties) {
            add_bundle(add_parties(count, kernel, kernel, parties), count, parties);
        };
        if (!regions[2]) return add({0, 1});
        for (std::size_t odd = 0; odd < kMaxParties; ++odd) {
            const auto buffer = [&](std::size_t party) {
                return image_.regions[regions[party % kMaxParties]].buffer;
            };
            if (buffer(odd + 1) != buffer(odd + 2) || buffer(odd) == buffer(odd + 1)) continue;
            const std::size_t twin = odd == 0 ? 1 : 0;
            const Cycle whole = count.stall_cycles;
            count.stall_cycles = count.lost_cycles = whole / 2;
            add({twin, kMaxParties - twin - odd});
            count.stall_cycles = count.lost_cycles = whole - whole / 2;
            return add({twin, odd});
        }
        add({0, 1, 2});
    }

    Sum& add_parties(const ConflictCount& count, KernelId kernel, KernelId rival,
                     const Indices& parties) {
        std::set<BufferId> buffers;
        for (const std::size_t party : parties)
            buffers.insert(image_.regions[count.key.regions[party]].buffer);
        const auto [entry, is_new] = sums_.try_emplace({kernel, rival, count.key.bank, buffers});
        Sum& sum = entry->second;
        Conflict& conflict = sum.conflict;
        if (is_new) {
            conflict = {
                .kernel = kernel ? image_.name(kernel) : "",
                .against = !rival            ? Conflict::Rival::dma
                           : rival == kernel ? Conflict::Rival::self
                                             : Conflict::Rival::core,
                .rival_kernel = rival && rival != kernel ? image_.name(rival) : "",
                .tile = image_.buffers[*buffers.begin()].tile,
                .bank = count.key.bank,
                .curable = buffers.size() > 1 && image_.buffers[*buffers.begin()].tile.is_compute(),
                .is_guessed = is_assumed(kernel) || is_assumed(rival),
                .kernel_id = kernel,
                .buffer_ids = {buffers.begin(), buffers.end()}};
            for (const BufferId buffer : buffers) conflict.buffers.push_back(image_.name(buffer));
        }
        for (const std::size_t party : parties) sum.regions.insert(count.key.regions[party]);
        sum.physical_banks |= count.physical_banks;
        conflict.conflict_cycles += count.lost_cycles;
        conflict.stall_cycles += count.stall_cycles;
        conflict.first_loss = std::min(conflict.first_loss, count.first_loss);
        if (count.stall_cycles > 0)
            conflict.first_stall = std::min(conflict.first_stall, count.first_stall);
        return sum;
    }

    void add_bundle(Sum& sum, const ConflictCount& count, const Indices& own_parties) const {
        sum.stalls_by_bundle[count.key.instruction] += count.stall_cycles;
        for (const std::size_t party : own_parties) {
            add_once(sum.conflict.pointers,
                     function_of(count.key.kernel).pointers[count.key.pointers[party]].name);
        }
    }

    const Image& image_;
    std::map<std::tuple<KernelId, KernelId, unsigned, std::set<BufferId>>, Sum> sums_;
};

}  // namespace

std::vector<Conflict> rank_conflicts(const Image& image, const Outcome& outcome) {
    ConflictSums sums(image);
    for (const ConflictCount& count : outcome.conflicts) {
        if (count.lost_cycles + count.stall_cycles > 0) sums.add(count);
    }
    return sums.ranked();
}

}  // namespace aiestall
