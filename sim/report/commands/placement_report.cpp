#include "sim/report/commands/placement_report.h"

#include <fmt/format.h>

#include "sim/report/commands/comparison_report.h"
#include "sim/report/figures.h"
#include "sim/report/json/summary_json.h"
#include "sim/report/sentences/bottleneck_sentences.h"
#include "sim/report/text/text_table.h"
#include "sim/support/wording.h"

namespace aiestall {
namespace {

bool reaches_lower_bound(const FoundPlacement& found) {
    return found.after.result.length() < 1.0001 * found.lower_bound;
}

void write_what_is_left(std::ostream& out, const FoundPlacement& found) {
    const Run& run = found.after;
    const Result& result = run.result;
    Cycle in_one_buffer = 0;
    Cycle rest = 0;
    for (const Conflict& conflict : result.conflicts) {
        if (!conflict.is_guessed)
            (conflict.curable ? rest : in_one_buffer) += conflict.stall_cycles;
    }
    out << "\nWhat is left\n";
    if (in_one_buffer > 0)
        write_wrapped(out, "  ",
                      counted(in_one_buffer, "stall cycle") +
                          " between accesses to one buffer, which no placement can "
                          "part; in a schedule, give them one resource=.");
    if (rest > 0)
        write_wrapped(
            out, "  ",
            counted(rest, "stall cycle") +
                (reaches_lower_bound(found) ? " between buffers, which slow nothing down."
                                            : " between buffers for which the search found no "
                                              "better banks within reach and the constraints."));
    if (const KernelResult* assumed = result.assumed_kernel()) {
        write_wrapped(out, "  ",
                      fmt::format("The conflicts of assumed kernels, such as {}, are unknown, so "
                                  "no buffer was moved for them.",
                                  assumed->name));
    } else if (in_one_buffer + rest == 0) {
        out << "  No memory stall.\n";
    }
    if (result.bottleneck.name.empty()) return;
    write_wrapped(
        out, "  ",
        fmt::format("The pace is set by {}: {}.", result.bottleneck.name, bottleneck_reason(run)));
}

void write_lower_bound(std::ostream& out, const FoundPlacement& found) {
    const Result& result = found.after.result;
    if (found.lower_bound == 0 || result.kernel_of_unknown_length() != nullptr) return;
    const double excess = 100 * (result.length() / found.lower_bound - 1);
    write_wrapped(
        out, "  ",
        fmt::format(
            "The lower bound, with no conflict and free communication, is {} cycles{}. {}",
            decimal(found.lower_bound), result.has_fixed_work ? "" : " an iteration",
            result.assumed_kernel() != nullptr ? "It rests on the assumed kernels' plain passes."
            : reaches_lower_bound(found)       ? "It is reached, so the search stopped."
                                         : fmt::format("This is {:.1f} % above it.", excess)));
}

/// Those of the floorplan's edits that change a tile.
Edits kernel_moves(const FoundPlacement& found) {
    std::map<std::string, Tile> before;
    for (const KernelResult& kernel : found.before.result.kernels)
        before[kernel.name] = kernel.tile;
    Edits moves = found.floorplan;
    std::erase_if(moves, [&](const Edit& change) {
        const auto* move = std::get_if<edit::MoveKernel>(&change);
        return move == nullptr || before[move->kernel] == move->tile;
    });
    return moves;
}

/// The ports to DDR follow the kernels, and their columns can be what gains.
void write_ddr_port_moves(std::ostream& out, const FoundPlacement& found) {
    const Image& before = found.before.image;
    std::vector<std::string> moves;
    for (const IoPortId id : before.ddr_ports()) {
        const std::optional<int> column = found.after.image.io_ports[id].column;
        if (column && column != before.io_ports[id].column)
            moves.push_back(
                fmt::format("{} to column {}", before.name(before.io_ports[id].label), *column));
    }
    if (!moves.empty())
        write_wrapped(out << '\n', "", "Ports to DDR move too: " + join(moves, " and ", 8) + '.');
}

std::size_t count_held(const PlacementRules& rules, PlacementRules::Hold hold) {
    return std::ranges::count_if(rules.holds,
                                 [&](const auto& entry) { return entry.second == hold; });
}

void write_rules(std::ostream& out, const PlacementRules& rules) {
    using enum PlacementRules::Hold;
    TextTable table("><");
    for (const auto& [count, what] : {std::pair(count_held(rules, address), "held by address()"),
                                      std::pair(count_held(rules, bank), "held by bank()"),
                                      std::pair(count_held(rules, none), "left to the compiler")}) {
        if (count > 0) table.add({counted(count, "buffer set"), what});
    }
    if (!rules.apart.empty())
        table.add({counted(rules.apart.size(), "pair"), "parted by not_equal()"});
    out << "\nThe fewest constraints that keep this result (--pin holds every address)\n";
    table.write(out);
    if (rules.placements_tried > 0)
        write_wrapped(
            out, "  ",
            fmt::format("It held in {} under them, the costliest that a search found included.",
                        counted(rules.placements_tried, "simulated placement")));
}

std::string source_text(const FoundPlacement& found) {
    return found.before.language->in_source(found.before.image, {}, found.source_edits);
}

void write_source_edits(std::ostream& out, const FoundPlacement& found) {
    if (found.source_edits.empty()) return;
    const double placed = found.after.result.length();
    const bool does_as_well = found.source_length <= placed * (1 + Gain::kLeastPercent / 100);
    const Language& language = *found.before.language;
    out << fmt::format("\nIn {}, with no addresses\n", language.terms.tool);
    write_wrapped(out, "  ", capitalised(source_text(found)) + '.');
    write_wrapped(
        out, "  ",
        fmt::format("Simulated, that takes {} cycles, {}.", decimal(found.source_length),
                    does_as_well ? "which is as good"
                                 : fmt::format("and only addresses give the {}", decimal(placed))));
}

}  // namespace

std::vector<Variant> variants_of(const FoundPlacement& found) {
    const Diagnostic* broken = found.before.first_breach();
    return {{"before", found.before, broken != nullptr ? broken->problem : ""},
            {"after", found.after}};
}

void write_text(std::ostream& out, const FoundPlacement& found, bool in_full) {
    write_text(out, variants_of(found), in_full);
    write_what_is_left(out, found);
    write_lower_bound(out, found);
    write_source_edits(out, found);
    if (found.rules) write_rules(out, *found.rules);
    const Edits moves = kernel_moves(found);
    if (!moves.empty() && moves.size() <= 8) {
        out << fmt::format("\nIn {}\n", found.before.language->terms.tool);
        write_wrapped(out, "  ", found.before.language->in_source(found.before.image, {}, moves));
    }
    write_ddr_port_moves(out, found);
    out << fmt::format(
        "\nMoved {}{} after {}{}. {}\n",
        moves.empty() ? "" : counted(moves.size(), "kernel") + " and ",
        counted(found.moved, "buffer"), counted(found.simulations, "simulation"),
        found.stamped_groups > 1 ? fmt::format(", stamping {} groups", found.stamped_groups) : "",
        found.files.empty() ? "--out DIR writes the placement."
                            : fmt::format("Wrote {} to {}.", join(found.files), found.folder));

    if (!found.build_command.empty() && !found.files.empty())
        out << "Build it with your build's other options and files:\n  " << found.build_command
            << '\n';
}

void write_json(JsonWriter& json, const FoundPlacement& found) {
    json.object([&] {
        json.member("version", 1)
            .member("simulations", found.simulations)
            .member("moved", found.moved)
            .member("moved_kernels", kernel_moves(found).size())
            .member("stamped_groups", found.stamped_groups)
            .member("lower_bound", rounded(found.lower_bound));
        if (found.rules)
            json.key("constraints").object([&] {
                json.member("address", count_held(*found.rules, PlacementRules::Hold::address))
                    .member("bank", count_held(*found.rules, PlacementRules::Hold::bank))
                    .member("not_equal", found.rules->apart.size())
                    .member("placements_tried", found.rules->placements_tried);
            });
        write_json(json.key("before"), found.before);
        write_json(json.key("after"), found.after);
        if (!found.source_edits.empty())
            json.key("in_source").object([&] {
                json.member("change", source_text(found)).member("cycles", found.source_length);
                json.key("set").values(found.before.language->arguments(found.source_edits));
            });
        if (!found.build_command.empty()) json.member("build_command", found.build_command);
        write_findings(json, found.warnings);
    });
}

}  // namespace aiestall
