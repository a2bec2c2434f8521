#include "sim/report/commands/check_report.h"

#include <fmt/format.h>
#include <span>

#include <algorithm>
#include <map>

#include "sim/kernel/language/listing.h"
#include "sim/report/figures.h"
#include "sim/report/json/summary_json.h"
#include "sim/report/text/summary_text.h"
#include "sim/report/text/text_table.h"

namespace aiestall {
namespace {

double predicted_stalls(const KernelResult& kernel) {
    return static_cast<double>(kernel.counters.cycles[CoreState::memory]) /
           static_cast<double>(std::max<std::uint64_t>(kernel.counters.calls, 1));
}

void write_bank_map(std::ostream& out, const Result& layout) {
    std::map<std::pair<Tile, unsigned>, std::multimap<Bytes, std::string>> banks;
    for (const PortBuffers& port : layout.buffers) {
        for (const BufferResult& buffer :
             port.is_alias ? std::span<const BufferResult>() : port.buffers) {
            for (unsigned bank = 0; bank < (buffer.tile.is_compute() ? layout.logical_banks : 1);
                 ++bank) {
                auto& names = banks[{buffer.tile, bank}];
                if (!buffer.tile.is_compute() ||
                    (buffer.first_bank <= bank && bank <= buffer.last_bank))
                    names.emplace(buffer.address,
                                  fmt::format("{} ({:#x}, {}{})", buffer.name, buffer.address,
                                              buffer.bytes, line_note(", line {}", buffer.where)));
            }
        }
    }
    if (banks.empty()) return;
    out << "Banks, with each buffer's address and bytes\n";
    for (const auto& [place, names] : banks) {
        std::string text;
        for (const auto& entry : names) text += (text.empty() ? "" : ", ") + entry.second;
        std::string tile = place.second == 0 ? tile_text(place.first) : "";
        const bool has_long_name = place.first.notation != nullptr;
        if (has_long_name && !tile.empty()) out << "  " << std::exchange(tile, "") << '\n';
        write_wrapped(out,
                      fmt::format("  {:<{}} {}  ", tile, has_long_name ? 1 : 9,
                                  place.first.is_compute() ? fmt::format("bank {}", place.second)
                                                           : "memory tile"),
                      text.empty() ? "-" : text);
    }
    out << '\n';
}

void write_predictions(std::ostream& out, const Run& run, bool in_full) {
    const Result& layout = run.result;
    std::vector<const KernelResult*> kernels;
    kernels.reserve(layout.kernels.size());
    for (const KernelResult& kernel : layout.kernels) kernels.push_back(&kernel);
    if (kernels.empty()) return;
    std::ranges::stable_sort(kernels, std::greater{},
                             [](const KernelResult* kernel) { return predicted_stalls(*kernel); });
    kernels.resize(in_full ? kernels.size() : std::min<std::size_t>(kernels.size(), 12));
    out << "Cycles a call that each core loses to itself"
        << (kernels.size() == layout.kernels.size()
                ? ""
                : fmt::format(" ({} of {}; -v shows all)", kernels.size(), layout.kernels.size()))
        << '\n';
    TextTable table("<<><");
    for (const KernelResult* kernel : kernels) {
        table.add({kernel->name, tile_text(kernel->tile),
                   kernel->has_unknown_stalls() ? "unknown" : decimal(predicted_stalls(*kernel)),
                   caveat_on(*kernel)});
    }
    table.write(out);
    write_note_on_assumptions(out, run);
    out << '\n';
}

}  // namespace

void write_text(std::ostream& out, const CheckResult& result, bool in_full) {
    const Result& layout = result.layout.result;
    const std::vector<Diagnostic>& findings = result.layout.verdicts;
    if (const std::vector<Configuration>& all = result.layout.configurations; !all.empty())
        write_wrapped(out, "",
                      fmt::format("The findings are of {}. The layout is that of {}; --set "
                                  "select.configuration=N shows another.",
                                  counted(all.size(), "configuration"),
                                  all[result.layout.shown_configuration].name));
    write_chosen_tiles(out, result.layout.image, in_full);
    write_bank_map(out, layout);
    for (const Function& function : result.layout.image.functions) {
        if (!result.lists_programs) break;
        out << "Program of " << function.name << ", by PC\n";
        for (const std::string& line : listing_of(function)) out << line << '\n';
        out << '\n';
    }
    if (result.is_legal) write_predictions(out, result.layout, in_full);
    const std::size_t errors = std::ranges::count(findings, Severity::error, &Diagnostic::severity);
    const std::size_t shown = in_full ? findings.size() : std::min(findings.size(), errors + 10);
    for (std::size_t index = 0; index < shown; ++index) out << render(findings[index]);
    if (shown < findings.size())
        out << fmt::format("... and {} more; -v shows all\n", findings.size() - shown);
    out << fmt::format("{}{}: the placement on {} is {}; {}, {}", shown > 0 ? "\n" : "",
                       result.ok ? "OK" : "FAILED", layout.device,
                       result.is_legal ? "legal" : "illegal", counted(errors, "error"),
                       counted(findings.size() - errors, "warning"));
    if (result.constraints_held > 0)
        out << fmt::format("; {} held", counted(result.constraints_held, "constraint"));
    if (result.constraints_untested > 0)
        out << fmt::format("; {} not tested", counted(result.constraints_untested, "constraint"));
    out << '\n';
}

void write_json(JsonWriter& json, const CheckResult& result) {
    const Result& layout = result.layout.result;
    const std::vector<Diagnostic>& findings = result.layout.verdicts;
    json.object([&] {
        json.member("version", 1)
            .member("ok", result.ok)
            .member("legal", result.is_legal)
            .member("device", layout.device);
        json.key("kernels").by_name(layout.kernels, [&](const KernelResult& kernel) {
            json.member("function", kernel.function)
                .tile_members(kernel.tile)
                .member("assumed", kernel.is_assumed);
            write_source(json, kernel);
            if (result.is_legal)
                json.member("predicted_memory_stall_cycles", predicted_stalls(kernel));
        });
        write_chosen_tiles(json, result.layout.image);
        write_buffers(json, layout);
        write_findings(json, findings);
        if (!result.lists_programs || result.layout.image.functions.empty()) return;
        json.key("programs").objects(result.layout.image.functions, [&](const Function& function) {
            json.member("function", function.name)
                .key("lines")
                .list(listing_of(function), [&](const std::string& line) { json.value(line); });
        });
    });
}

}  // namespace aiestall
