#include "sim/report/commands/kernel_report.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/report/figures.h"
#include "sim/report/json/summary_json.h"
#include "sim/report/text/text_table.h"

namespace aiestall {
namespace {

std::string hex(std::uint64_t number) { return fmt::format("{:#x}", number); }
std::string or_dash(std::uint64_t count) { return count == 0 ? "-" : grouped(count); }

std::string pair_text(const std::vector<std::string>& pointers) {
    return pointers.size() == 2 && pointers[0] == pointers[1] ? pointers[0] + " with itself"
                                                              : join(pointers);
}

void write_headline(std::ostream& out, const KernelStudy& study) {
    out << fmt::format("{} on {} ({})\n", study.function, study.device,
                       assembly::name_of(study.isa));
    const std::string reason = join(study.guessed_in);
    if (study.certainty == Certainty::unknown) {
        write_wrapped(out, "Cycles      ",
                      study.listing.empty()
                          ? "unknown: the code cannot be followed without its data"
                          : fmt::format("unknown: a loop count in {} is not known. With at most "
                                        "one pass of each such loop they are {}, "
                                        "and the tables below are of that run",
                                        reason, grouped(study.cycles)));
    } else if (study.certainty == Certainty::estimate) {
        write_wrapped(out, "Cycles      ",
                      fmt::format("about {} without stalls; this and all figures below are "
                                  "estimates, because of what is not known in {}",
                                  grouped(study.cycles), reason));
    } else {
        out << "Cycles      " << grouped(study.cycles) << " without stalls\n";
    }
    if (study.listing.empty()) return;
    std::vector<std::string> missing;
    for (const KernelStudy::Memory& memory : study.memories) {
        if (!memory.address && memory.unknown_banks == 0)
            missing.push_back(fmt::format("--arg {}=ADDRESS", memory.name));
    }
    const bool is_partial =
        std::ranges::any_of(study.memories, &KernelStudy::Memory::unknown_banks);
    write_wrapped(
        out, "Stalls      ",
        !study.stall_cycles
            ? fmt::format("unknown; give {}", fmt::join(missing, " "))
            : fmt::format("{} on memory, for {} in all{}", counted(*study.stall_cycles, "cycle"),
                          grouped(study.cycles + *study.stall_cycles),
                          is_partial ? ", and any of the accesses whose bank is unknown" : ""));
    if (study.event_cycles)
        out << fmt::format("Events      {} cycles from event #0 to event #1{}\n",
                           decimal(*study.event_cycles),
                           study.stall_cycles ? "" : ", without stalls");
}

void write_loops(std::ostream& out, const KernelStudy& study) {
    if (study.loops.empty()) return;
    TextTable table(">><>>>");
    table.add({"from", "to", "kind", "entered", "passes each", "initiation interval"});
    for (const KernelStudy::Loop& loop : study.loops)
        table.add({hex(loop.first_pc), hex(loop.last_pc), loop.is_hardware ? "hardware" : "branch",
                   grouped(loop.entries),
                   decimal(static_cast<double>(loop.passes) / static_cast<double>(loop.entries)),
                   loop.initiation_interval ? decimal(*loop.initiation_interval) : "-"});
    table.write(out << "\nLoops\n");
}

void write_accesses(std::ostream& out, const KernelStudy& study) {
    if (study.memories.empty()) return;
    TextTable table("<>>>>><");
    table.add({"pointer", "address", "load A", "load B", "store", "bank unknown", "bytes reached"});
    for (const KernelStudy::Memory& memory : study.memories)
        table.add({memory.name, memory.address ? hex(*memory.address) : "-",
                   or_dash(memory.accesses[0]), or_dash(memory.accesses[1]),
                   or_dash(memory.accesses[kStoreUnit]), or_dash(memory.unknown_banks),
                   memory.reach ? fmt::format("{} to {}", memory.reach->first, memory.reach->second)
                                : "-"});
    table.write(out << "\nAccesses\n");

    out << "\nPointers that must not share a bank\n";
    TextTable pairs("<>>");
    pairs.add({"pointers", "cycles together", "stalls if they share one"});
    for (const KernelStudy::Meeting& pair : study.pairs)
        pairs.add({pair_text(pair.pointers), grouped(pair.cycles), grouped(pair.stalls_if_shared)});
    if (study.pairs.empty())
        out << "  None: no two accesses with a known address fall into one cycle.\n";
    if (!study.pairs.empty()) pairs.write(out);
    for (const KernelStudy::Meeting& group : study.groups) {
        if (group.pointers.size() > 2)
            out << fmt::format("  In {} of those cycles, {} all meet.\n", grouped(group.cycles),
                               join(group.pointers));
    }

    if (study.conflicts.empty()) return;
    TextTable conflicts("><<");
    for (const KernelStudy::Conflict& conflict : study.conflicts)
        conflicts.add({grouped(conflict.stall_cycles), pair_text(conflict.pointers),
                       fmt::format("in bank {}", conflict.bank)});
    conflicts.write(out << "\nConflicts at these addresses, by cycles stalled\n");
}

void write_listing(std::ostream& out, const KernelStudy& study) {
    if (study.listing.empty()) return;
    out << fmt::format("\nListing\n  {:>7}  {:>9}  {:>7}  bundle\n", "PC", "runs", "stalls");
    for (const auto& [bundle, executions, stalls] : study.listing) {
        if (!bundle.function.empty()) out << "  " << bundle.function << ":\n";
        out << fmt::format("  {:>7}  {:>9}  {:>7}  {}\n", hex(bundle.pc), or_dash(executions),
                           stalls > 0 ? "* " + grouped(stalls) : "", bundle.text);
    }
}

struct ListedFunction {
    std::string name;
    std::span<const assembly::Bundle> bundles;

    [[nodiscard]] std::size_t unreadable() const {
        return std::ranges::count_if(
            bundles, [](const assembly::Bundle& bundle) { return !bundle.fault.empty(); });
    }
};

std::vector<ListedFunction> functions_of(const assembly::Code& code) {
    std::vector<ListedFunction> functions;
    for (auto entry = code.function_names.begin(); entry != code.function_names.end(); ++entry) {
        const std::size_t end = std::next(entry) == code.function_names.end()
                                    ? code.bundles.size()
                                    : std::next(entry)->first;
        functions.push_back(
            {entry->second, std::span(code.bundles).subspan(entry->first, end - entry->first)});
    }
    return functions;
}

void write_meetings(JsonWriter& json, const std::vector<KernelStudy::Meeting>& meetings,
                    bool with_cost) {
    json.objects(meetings, [&](const KernelStudy::Meeting& meeting) {
        json.key("pointers").values(meeting.pointers);
        json.member("cycles", meeting.cycles);
        if (with_cost) json.member("stall_cycles_if_shared", meeting.stalls_if_shared);
    });
}

}  // namespace

void write_text(std::ostream& out, const KernelStudy& study, bool /*in_full*/) {
    write_headline(out, study);
    write_loops(out, study);
    write_accesses(out, study);
    write_listing(out, study);
}

void write_json(JsonWriter& json, const KernelStudy& study) {
    const bool is_exact = study.certainty == Certainty::exact;
    json.object([&] {
        json.member("function", study.function)
            .member("file", study.file)
            .member("device", study.device);
        json.member("certainty", certainty_name(study.certainty));
        json.member("cycles", is_exact ? std::optional(study.cycles) : std::nullopt);
        json.member("stall_cycles", is_exact ? study.stall_cycles : std::nullopt);
        json.member("event_cycles", is_exact ? study.event_cycles : std::nullopt);
        if (study.certainty == Certainty::estimate)
            json.key("estimate").object([&] {
                json.member("cycles", study.cycles)
                    .member("stall_cycles", study.stall_cycles)
                    .member("event_cycles", study.event_cycles);
            });
        json.key("loops").objects(study.loops, [&](const KernelStudy::Loop& loop) {
            json.member("first_pc", loop.first_pc)
                .member("last_pc", loop.last_pc)
                .member("hardware", loop.is_hardware);
            json.member("entries", loop.entries)
                .member("passes", loop.passes)
                .member("initiation_interval", loop.initiation_interval);
        });
        json.key("accesses").objects(study.memories, [&](const KernelStudy::Memory& memory) {
            json.member("pointer", memory.name).member("address", memory.address);
            json.member("load_a", memory.accesses[0])
                .member("load_b", memory.accesses[1])
                .member("store", memory.accesses[kStoreUnit]);
            json.member("unknown_bank", memory.unknown_banks);
            if (memory.reach)
                json.member("first_byte", memory.reach->first)
                    .member("last_byte", memory.reach->second);
        });
        write_meetings(json.key("pairs"), study.pairs, true);
        write_meetings(json.key("groups"), study.groups, false);
        json.key("conflicts").objects(study.conflicts, [&](const KernelStudy::Conflict& conflict) {
            json.key("pointers").values(conflict.pointers);
            json.member("bank", conflict.bank).member("stall_cycles", conflict.stall_cycles);
        });
        write_findings(json, study.findings);
        json.key("listing").objects(study.listing, [&](const KernelStudy::Line& line) {
            json.member("pc", line.bundle.pc).member("text", line.bundle.text);
            json.member("runs", line.executions).member("stall_cycles", line.stall_cycles);
        });
    });
}

void write_text(std::ostream& out, const FunctionList& list, bool /*in_full*/) {
    const assembly::Code& code = list.code;
    const std::vector<ListedFunction> functions = functions_of(code);
    out << fmt::format("{} for {}\n", counted(functions.size(), "function"),
                       assembly::name_of(code.isa));
    TextTable table("<>><");
    table.add({"function", "PC", "bundles", ""});
    for (const ListedFunction& function : functions)
        table.add(
            {function.name, hex(function.bundles.front().pc), grouped(function.bundles.size()),
             function.unreadable() > 0 ? grouped(function.unreadable()) + " cannot be read" : ""});
    table.write(out);
    for (const ListedFunction& function :
         list.with_bundles ? functions : std::vector<ListedFunction>()) {
        out << '\n' << function.name << ":\n";
        for (const assembly::Bundle& bundle : function.bundles)
            out << fmt::format("  {:>7}  {}\n", hex(bundle.pc), bundle.text);
    }
}

void write_json(JsonWriter& json, const FunctionList& list) {
    const assembly::Code& code = list.code;
    json.object([&] {
        json.member("file", *code.file.file).member("generation", assembly::name_of(code.isa));
        json.key("functions").objects(functions_of(code), [&](const ListedFunction& function) {
            json.member("name", function.name).member("pc", function.bundles.front().pc);
            json.member("bundles", function.bundles.size())
                .member("unreadable", function.unreadable());
            if (!list.with_bundles) return;
            json.key("listing").objects(function.bundles, [&](const assembly::Bundle& bundle) {
                json.member("pc", bundle.pc).member("text", bundle.text);
            });
        });
    });
}

}  // namespace aiestall
