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

void write_what_is_left(std::ostream& out, const Run& run) {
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
        write_wrapped(out, "  ",
                      counted(rest, "stall cycle") +
                          " between buffers for which the search found no better banks "
                          "within reach and the constraints.");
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
    write_what_is_left(out, found.after);
    write_source_edits(out, found);
    out << fmt::format("\nMoved {} after {}. {}\n", counted(found.moved, "buffer"),
                       counted(found.simulations, "simulation"),
                       found.files.empty()
                           ? "--out DIR writes the placement."
                           : fmt::format("Wrote {} to {}.", join(found.files), found.folder));
    if (!found.build_command.empty() && !found.files.empty())
        out << "Build it with your build's other options and its kernels' object files:\n  "
            << found.build_command << '\n';
}

void write_json(JsonWriter& json, const FoundPlacement& found) {
    json.object([&] {
        json.member("version", 1)
            .member("simulations", found.simulations)
            .member("moved", found.moved);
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
