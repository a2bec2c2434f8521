#include "sim/input/code/settlements.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "sim/input/common/values.h"
#include "sim/support/expression.h"

namespace aiestall {
namespace {

using assembly::Area;
using assembly::Unknown;

/// As the machine spells it: `name+0x1c` or `0x1c0`.
std::string branch_key(const Node& member) {
    const std::size_t plus = member.key.rfind('+');
    const std::string name =
        plus == std::string::npos ? "" : std::string(trim(member.key.substr(0, plus))) + '+';
    const std::optional<std::int64_t> number = parse_integer(trim(member.key.substr(plus + 1)));
    if (!number || *number < 0)
        throw InputError(
            member.key_where, fmt::format("'{}' names no branch", member.key),
            "write its PC, as in 0x1c0, or its place in a function, as in __mulsf3+0x2c");
    return fmt::format("{}{:#x}", name, *number);
}

Diagnostic warning(Location where, std::string rule, std::string problem, std::string hint) {
    return {std::move(where), std::move(problem), std::move(hint), Severity::warning,
            std::move(rule)};
}

Diagnostic warning_about(const CodeRun& run, const std::vector<Unknown>& alike) {
    const Unknown& first = alike.front();
    const std::uint32_t bundle = first.bundle + run.shift;
    const std::string place =
        "PC " + run.code.pc_text(bundle) +
        (alike.size() > 1 ? fmt::format(" and at {}", counted(alike.size() - 1, "more place"))
                          : "");
    const std::string reason =
        first.missing_argument
            ? fmt::format("the argument in r{}, whose value is not known", *first.missing_argument)
            : "data";
    const std::string function = run.code.function_of(bundle);
    const auto settle = [&](std::string_view value) {
        if (first.missing_argument)
            return run.is_alone ? fmt::format("give it: --arg r{}=N", *first.missing_argument)
                                : fmt::format("give it: --set {}.arguments.r{}=N", run.overlay_key,
                                              *first.missing_argument);
        const bool is_called =
            function != run.name ? !function.starts_with("core_") : !run.is_alone;
        return fmt::format(
            "say how it goes: --set '{}.branches={{{}: {}}}'{}", run.overlay_key,
            run.code.offset_name(bundle), value,
            is_called ? fmt::format("; or give the cycles of a call: --set functions.{}.cycles=N",
                                    function)
                      : "");
    };
    const Location where = run.code.where(bundle);
    switch (first.kind) {
    case Unknown::Kind::branch:
        return warning(where, "data_branch",
                       fmt::format("'{}' branches on {}, at {}; the cycles and stalls of '{}' are "
                                   "estimates, for the way that the compiler thought likely",
                                   function, reason, place, run.name),
                       settle("taken"));
    case Unknown::Kind::loop_count:
        return warning(where, "data_branch",
                       fmt::format("a loop count of '{}' depends on {}, at {}; the cycles of '{}' "
                                   "are unknown, and at most one pass is run",
                                   function, reason, place, run.name),
                       settle("PASSES"));
    case Unknown::Kind::routine:
        return warning(
            where, "missing_routine",
            fmt::format("'{}' calls '{}' at {}, and the file has no code for that; its cycles "
                        "leave the routine out, and so are estimates",
                        function, first.routine, place),
            fmt::format(
                "give the core's linked ELF, or the routine's cycles: --set functions.{}.cycles=N",
                first.routine));
    case Unknown::Kind::stream_status: break;
    }
    return warning(where, "data_branch",
                   fmt::format("'{}' uses a stream or a cascade without waiting for it, at {}; it "
                               "is taken to wait, so its cycles are estimates",
                               function, place),
                   "give the function a 'program' in an overlay");
}

void add_memory_warnings(const CodeRun& run, std::vector<Diagnostic>& warnings) {
    std::uint64_t by_data = 0;
    std::uint64_t unplaced = 0;
    bool has_variables = false;
    for (std::size_t id = 0; id < run.profile.uses.size(); ++id) {
        const assembly::Profile::Use& use = run.profile.uses[id];
        by_data += use.without_address;
        if (id == 0) continue;
        const Area& area = run.areas[id - 1];
        has_variables =
            has_variables || (!run.code.is_chess_listing && area.is_tracked &&
                              area.kind > Area::Kind::stack && use.by_unit[kStoreUnit] > 0);
        if (area.kind == Area::Kind::unplaced ||
            (run.is_alone && area.kind == Area::Kind::buffer && !run.code.is_linked))
            unplaced += std::reduce(use.by_unit.begin(), use.by_unit.end()) - use.without_address;
        if (!use.stray_bundle) continue;
        const std::uint32_t bundle = *use.stray_bundle + run.shift;
        const bool is_stack = area.kind == Area::Kind::stack;
        warnings.push_back(
            warning(run.code.where(bundle), "outside_buffer",
                    fmt::format("'{}' {} outside {}, at {}: it reaches bytes {} to {}, of {}",
                                run.name, use.stores_outside ? "stores" : "loads",
                                is_stack ? "the stack" : "'" + area.name + "'",
                                run.code.place_of(bundle), use.lowest, use.end - 1, area.bytes),
                    is_stack ? "on a device that overwrites the next buffer; enlarge the stack"
                             : "check that the code was compiled for these sizes"));
    }
    const auto warn = [&](std::uint64_t count, std::string_view what, std::string hint) {
        if (count == 0) return;
        warnings.push_back(warning(
            run.code.file, "unknown_banks",
            fmt::format("'{}' makes {} {}; the banks are unknown, so any stalls there are left out",
                        run.name, count == 1 ? "an access" : grouped(count) + " accesses", what),
            std::move(hint)));
    };
    const char* linked = "the build's folder, with the core's linked ELF,";
    warn(by_data,
         has_variables ? "whose address depends on data, or on a variable of its own"
                       : "whose address depends on data",
         has_variables
             ? fmt::format("a run of {} follows variables from call to call; data is never known",
                           linked)
             : "only the data would tell; a 'program' with 'gather' in an overlay draws them at "
               "random");
    warn(unplaced, "to data that is not linked",
         fmt::format("{} says where that data lies", linked));
}

}  // namespace

std::uint64_t read_cycles(const Node& node, const Scope& scope) {
    return read_integer(node, scope, {1, INT32_MAX});
}

assembly::Settlements read_settlements(const Node* entry, const Node* functions,
                                       const assembly::Code& code, const Scope& scope) {
    assembly::Settlements settlements;
    for (const Node& member : members_of(entry != nullptr ? entry->find("branches") : nullptr)) {
        if (member.is_absent()) continue;
        assembly::Settlements::Branch& branch = settlements.branches[branch_key(member)];
        const std::string word = fold(read_text(member, scope));
        if (word == "taken" || word == "not_taken") {
            branch.is_taken = word == "taken";
        } else if (parse_integer(word)) {
            branch.passes = read_cycles(member, scope);
        } else {
            throw InputError(member.where, fmt::format("a branch cannot be '{}'", member.text),
                             "write taken, not_taken, or the passes of the loop that it ends");
        }
    }
    for (const Node& function : members_of(functions)) {
        const Node* cycles = function.is_map() ? function.find("cycles") : nullptr;
        if (cycles == nullptr) continue;
        const auto add = [&](const std::string& name) {
            if (matches(function.key, name))
                settlements.routines[name] = read_cycles(*cycles, scope);
        };
        for (const auto& own : code.functions) add(own.first);
        for (const assembly::Section& section : code.sections) {
            if (section.kind == assembly::Section::Kind::undefined) add(section.name);
        }
    }
    return settlements;
}

void warn_of_unused_branches(const Node* entry, const std::set<std::string>& settled,
                             Diagnostics& diagnostics) {
    for (const Node& member : members_of(entry != nullptr ? entry->find("branches") : nullptr)) {
        if (!member.is_absent() && !settled.contains(branch_key(member)))
            diagnostics.warn(member.key_where, "unused_branch",
                             fmt::format("no branch on data is met at '{}'", member.key),
                             "the warning about a branch gives its name; a branch whose way is "
                             "known cannot be changed");
    }
}

std::vector<Diagnostic> warnings_about(const CodeRun& run) {
    std::map<std::tuple<Unknown::Kind, std::string, std::string>, std::vector<Unknown>> groups;
    for (const Unknown& unknown : run.profile.unknowns)
        groups[{unknown.kind, run.code.function_of(unknown.bundle + run.shift), unknown.routine}]
            .push_back(unknown);
    std::vector<Diagnostic> warnings;
    warnings.reserve(groups.size());
    for (const auto& entry : groups) warnings.push_back(warning_about(run, entry.second));
    add_memory_warnings(run, warnings);
    return warnings;
}

std::vector<Diagnostic> warnings_about(const assembly::CompiledCall& call, const std::string& name,
                                       bool is_alone) {
    const assembly::CallRecord& record = *call.record;
    if (record.lost)
        return {warning(
            record.lost->where, "data_branch",
            fmt::format("the code of '{}' cannot be followed: {}", name, record.lost->reason),
            fmt::format("give its 'branches', or the cycles of a call: --set functions.{}.cycles=N",
                        name))};
    return warnings_about({name, "functions." + name, *call.code, call.shift, record.profile,
                           record.areas, is_alone});
}

}  // namespace aiestall
