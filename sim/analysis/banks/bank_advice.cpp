#include "sim/analysis/banks/bank_advice.h"

#include <map>
#include <set>

#include "sim/analysis/banks/bank_separator.h"

namespace aiestall {
namespace {

constexpr std::size_t kMostAdvice = 8;

/// The costliest first.
std::vector<diagnosis::BankConflict> groups_in(const Image& image,
                                               const std::vector<Conflict>& conflicts) {
    std::vector<diagnosis::BankConflict> groups;
    std::map<std::pair<std::set<BufferSetId>, bool>, std::size_t> known;
    for (std::size_t index = 0; index < conflicts.size(); ++index) {
        const Conflict& conflict = conflicts[index];
        if (conflict.stall_cycles == 0 || conflict.is_guessed) continue;
        std::set<BufferSetId> sets;
        for (const BufferId buffer : conflict.buffer_ids) sets.insert(image.buffers[buffer].set);
        const auto [entry, is_new] = known.try_emplace({sets, conflict.curable}, groups.size());
        if (is_new) groups.push_back({index, {sets.begin(), sets.end()}});
        diagnosis::BankConflict& group = groups[entry->second];
        if (conflicts[group.worst].kernel_id == conflict.kernel_id)
            group.stall_cycles += conflict.stall_cycles;
    }
    std::ranges::stable_sort(groups, std::greater{}, &diagnosis::BankConflict::stall_cycles);
    return groups;
}

}  // namespace

void advise_on_banks(const Image& image, Result& result) {
    std::vector<diagnosis::BankConflict> groups = groups_in(image, result.conflicts);
    if (groups.empty()) return;
    result.conflicts_without_advice = groups.size() - std::min(groups.size(), kMostAdvice);
    groups.resize(groups.size() - result.conflicts_without_advice);

    BankSeparator separator(image, result.conflicts);
    for (diagnosis::BankConflict& group : groups) {
        const std::optional<Edits> moves =
            result.conflicts[group.worst].curable ? separator.part(group.sets) : Edits{};
        group.has_room = moves.has_value();
        result.advice.push_back({group, moves.value_or(Edits{})});
    }
}

}  // namespace aiestall
