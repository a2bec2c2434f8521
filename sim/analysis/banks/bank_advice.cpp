#include "sim/analysis/banks/bank_advice.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "sim/analysis/banks/bank_separator.h"
#include "sim/analysis/names.h"
#include "sim/support/wording.h"

namespace aiestall {
namespace {

constexpr std::size_t kMostAdvice = 8;

/// The conflicts between the halves of the same ports, which one move ends together.
struct ConflictGroup {
    const Conflict* worst = nullptr;
    std::vector<BufferSetId> sets;
    Cycle stall_cycles = 0;
};

std::vector<ConflictGroup> groups_in(const Image& image, const std::vector<Conflict>& conflicts) {
    std::vector<ConflictGroup> groups;
    std::map<std::pair<std::set<BufferSetId>, bool>, std::size_t> known;
    for (const Conflict& conflict : conflicts) {
        if (conflict.stall_cycles == 0) continue;
        std::set<BufferSetId> sets;
        for (const BufferId buffer : conflict.buffer_ids) sets.insert(image.buffers[buffer].set);
        const auto [entry, is_new] = known.try_emplace({sets, conflict.curable}, groups.size());
        if (is_new) groups.push_back({&conflict, {sets.begin(), sets.end()}});
        ConflictGroup& group = groups[entry->second];
        if (group.worst->kernel_id == conflict.kernel_id)
            group.stall_cycles += conflict.stall_cycles;
    }
    std::ranges::stable_sort(groups, std::greater{}, &ConflictGroup::stall_cycles);
    return groups;
}

std::string cost_of(const ConflictGroup& group, const Result& result) {
    const std::uint64_t calls = result.kernels[group.worst->kernel_id.index].counters.calls;
    const std::string cost =
        result.status != Status::finished || calls == 0 || group.stall_cycles < calls
            ? counted(group.stall_cycles, "cycle") + " in all"
            : counted((group.stall_cycles + calls / 2) / calls, "cycle") + " a call";
    return fmt::format("{} loses {}{}", group.worst->kernel, cost,
                       group.worst->phase == CallPhase::loop ? "" : ", outside its loops,");
}

std::string adf_location(const Image& image, BufferSetId id) {
    const BufferSet& set = image.sets[id];
    const char* kind = set.kind == BufferSet::Kind::system  ? "stack"
                       : set.kind == BufferSet::Kind::table ? "parameter"
                       : set.kind == BufferSet::Kind::fifo  ? "fifo"
                                                            : "buffer";
    return fmt::format("location<{}>({})", kind, set.names.front().adf);
}

void advise_on_one_buffer(const Image& image, const ConflictGroup& group, Advice& advice) {
    const Conflict& conflict = *group.worst;
    const std::string& name = image.name(group.sets.front());
    if (conflict.against != Conflict::Rival::self) {
        advice.problem += fmt::format(" to another user of {}.", name);
        advice.cure = "Moving the buffer does not part them.";
        return;
    }
    if (conflict.is_delayed) {
        advice.problem += fmt::format(
            " because an access with delay= reaches {} together with that of a later bundle.",
            name);
        advice.cure =
            "Moving the buffer does not help. Reorder the ops, or pad the pass, so that the two "
            "fall in different cycles.";
        return;
    }
    const bool in_system = image.sets[group.sets.front()].kind == BufferSet::Kind::system;
    advice.problem += fmt::format(
        " because {} {} {} twice in one bundle.",
        conflict.pointers.size() > 1 ? "pointers" : "pointer",
        join(conflict.pointers) + (conflict.pointers.size() > 1 ? " reach" : " reaches"),
        in_system ? fmt::format("{} ({})", name, join(conflict.parties)) : name);
    advice.in_vitis = "annotate both pointers with __aie_dm_resource_a";
    if (conflict.pc) {
        advice.cure = "Moving the buffer does not help.";
        if (in_system)
            advice.in_vitis =
                "make the static a graph parameter, which has its own place; or " + advice.in_vitis;
        return;
    }
    advice.cure = fmt::format(
        "Moving the buffer does not help. In a schedule, give both accesses resource=a; otherwise "
        "split the "
        "bundle{}.",
        in_system ? ", or make a static a 'table'" : "");
}

void advise_on_placement(const Image& image, const ConflictGroup& group, BankSeparator& separator,
                         Advice& advice) {
    const Conflict& conflict = *group.worst;
    std::vector<std::string> names;
    for (const BufferSetId set : group.sets) {
        const bool is_system = image.sets[set].kind == BufferSet::Kind::system;
        std::vector<std::string> parts;
        for (const std::string& party : conflict.parties) {
            if (is_system && std::ranges::count(conflict.buffers, party) == 0)
                parts.push_back(party);
        }
        names.push_back(parts.empty() ? with_line(image, image.sets[set].names.front().label)
                                      : fmt::format("{} ({})", image.name(set), join(parts)));
    }
    const std::string rival = conflict.against == Conflict::Rival::self ? ""
                              : conflict.against == Conflict::Rival::dma
                                  ? " to a DMA"
                                  : " to " + conflict.rival_kernel;
    advice.problem += fmt::format("{} because {}{} share a bank.", rival,
                                  names.size() == 1 ? "the halves of " : "", join(names));
    const std::optional<std::vector<std::string>> settings = separator.part(group.sets);
    if (!settings) {
        advice.cure =
            "No bank in reach has room to part them: shrink a buffer, or give the kernel idle "
            "neighbours.";
        advice.in_vitis = "--Xmapper=BufferOptLevel9 spreads the design to keep buffers apart";
        return;
    }
    advice.settings = *settings;
    if (settings->empty()) advice.cure = "The settings above part them too.";
    std::vector<std::string> constraints;
    for (std::size_t one = 0; one < group.sets.size(); ++one) {
        for (std::size_t other = one + 1; other < group.sets.size(); ++other) {
            constraints.push_back(fmt::format("not_equal({}, {})",
                                              adf_location(image, group.sets[one]),
                                              adf_location(image, group.sets[other])));
        }
    }
    const std::string constraint =
        constraints.empty() ? adf_location(image, group.sets.front()) + " = {bank(...), bank(...)}"
                            : join(constraints);
    advice.in_vitis =
        constraint +
        (conflict.against == Conflict::Rival::self ? "" : ", or --Xmapper=BufferOptLevel9");
}

}  // namespace

void advise_on_banks(const Image& image, Result& result) {
    std::vector<ConflictGroup> groups = groups_in(image, result.conflicts);
    if (groups.empty()) return;
    result.conflicts_without_advice = groups.size() - std::min(groups.size(), kMostAdvice);
    groups.resize(groups.size() - result.conflicts_without_advice);
    BankSeparator separator(image, result.conflicts);
    std::vector<Advice> pieces;
    for (const ConflictGroup& group : groups) {
        Advice advice{.problem = cost_of(group, result),
                      .kernel = group.worst->kernel,
                      .buffers = group.worst->buffers};
        if (group.worst->curable) {
            advise_on_placement(image, group, separator, advice);
        } else {
            advise_on_one_buffer(image, group, advice);
        }

        if (const Conflict& worst = *group.worst; worst.pc && worst.where.file)
            advice.problem += fmt::format(
                " Most of that is at PC {} ({}:{}).", *worst.pc,
                std::filesystem::path(*worst.where.file).filename().string(), worst.where.line);
        if (image.is_handwritten) {
            advice.in_vitis.clear();
            if (!advice.settings.empty())
                advice.cure =
                    "Give the buffer that mem_bank, or let 'place' write all the addresses. To try "
                    "it:";
        }
        pieces.push_back(std::move(advice));
    }
    // Conflicts come first, unless the bottleneck lies elsewhere and has a cure ready.
    const bool has_other_cure = !result.advice.empty() && !result.advice.front().settings.empty();
    const bool matter_most = result.status != Status::deadlock && !has_other_cure;
    result.advice.insert(matter_most ? result.advice.begin() : result.advice.end(), pieces.begin(),
                         pieces.end());
}

}  // namespace aiestall
