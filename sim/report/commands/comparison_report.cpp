#include "sim/report/commands/comparison_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "sim/report/figures.h"
#include "sim/report/json/summary_json.h"
#include "sim/report/text/summary_text.h"
#include "sim/report/text/text_table.h"

namespace aiestall {
namespace {

const Result* finished(const Variant& variant) {
    return variant.run && variant.run->result.status == Status::finished ? &variant.run->result
                                                                         : nullptr;
}

std::string with_change(double value, double base) {
    if (value == base || base == 0) return decimal(value);
    return fmt::format("{} ({:+.1f} %)", decimal(value), 100 * (value - base) / base);
}

/// Marked where it is no figure of the design's steady state.
std::string length_cell(const Result& result, const Result& base) {
    if (result.kernel_of_unknown_length() != nullptr) return "unknown";
    const std::string text = with_change(result.length(), base.length());
    if (result.assumed_kernel() != nullptr) return "at least " + text;
    return result.is_steady() || result.has_fixed_work || result.kernels.empty()
               ? text
               : "unsteady " + text;
}

void write_table(std::ostream& out, const std::vector<Variant>& variants, const Result* base) {
    const bool has_fixed_work = std::ranges::any_of(variants, [](const Variant& variant) {
        return variant.run && variant.run->result.has_fixed_work;
    });
    // A steady rate is never set beside that of a whole run.
    const bool is_of_whole_runs =
        has_fixed_work && std::ranges::any_of(variants, [](const Variant& variant) {
            return finished(variant) != nullptr && !finished(variant)->is_steady();
        });
    const auto rate = is_of_whole_runs ? &Result::run_mb_per_s : &Result::mb_per_s;
    std::vector<CoreState> kinds;
    std::vector<std::string> header{"variant", has_fixed_work ? "cycles" : "cycles/iteration",
                                    is_of_whole_runs ? "MB/s over the run" : "MB/s"};
    for (const CoreState kind : kStallStates) {
        const bool is_rare = kind == CoreState::stream || kind == CoreState::cascade;
        if (is_rare && std::ranges::none_of(variants, [&](const Variant& variant) {
                return finished(variant) != nullptr && total_cycles(*finished(variant), kind) > 0;
            }))
            continue;
        kinds.push_back(kind);
        header.emplace_back(state_name(kind));
    }
    header.emplace_back("bottleneck");
    TextTable table('<' + std::string(header.size() - 2, '>') + '<');
    table.add(header);
    for (const Variant& variant : variants) {
        const Result* result = finished(variant);
        if (result == nullptr) {
            std::vector<std::string> row{variant.name, status_of(variant)};
            row.resize(header.size(), "-");
            table.add(std::move(row));
            continue;
        }
        const bool is_guess =
            result->kernel_of_unknown_length() != nullptr || result->assumed_kernel() != nullptr;
        std::vector<std::string> row{
            variant.name, length_cell(*result, *base),
            is_guess ? "unknown" : with_change(result->*rate, base->*rate)};
        for (const CoreState kind : kinds)
            row.push_back(is_guess ? "unknown"
                                   : with_change(static_cast<double>(total_cycles(*result, kind)),
                                                 static_cast<double>(total_cycles(*base, kind))));
        row.push_back(result->bottleneck.name);
        table.add(std::move(row));
    }
    out << "Throughput, and stall cycles of all kernels\n";
    table.write(out);
}

std::map<std::string, std::string> places_of(const Result& result) {
    std::map<std::string, std::string> places;
    for (const PortBuffers& port : result.buffers) {
        for (const BufferResult& buffer : port.buffers) {
            places[buffer.name] = fmt::format("{} bank {} ({:#x})", tile_text(buffer.tile),
                                              buffer.first_bank, buffer.address);
        }
    }
    return places;
}

std::map<std::string, Cycle> conflicts_of(const Result& result) {
    std::map<std::string, Cycle> stalls;
    for (const Conflict& conflict : result.conflicts) {
        std::vector<std::string> names = conflict.buffers;
        std::ranges::sort(names);
        if (conflict.stall_cycles > 0 && !conflict.is_guessed)
            stalls[conflict.kernel + " on " + join(names)] += conflict.stall_cycles;
    }
    return stalls;
}

void write_some(std::ostream& out, const std::vector<std::string>& lines, bool in_full) {
    const std::size_t shown = in_full ? lines.size() : std::min<std::size_t>(lines.size(), 8);
    for (std::size_t index = 0; index < shown; ++index) out << "  " << lines[index] << '\n';
    if (shown < lines.size())
        out << fmt::format("  ... and {} more; -v shows all\n", lines.size() - shown);
}

void write_changes(std::ostream& out, const Result& base, const Result& result, bool in_full) {
    std::vector<std::string> moves;
    std::map<std::string, Tile> tiles;
    for (const KernelResult& kernel : base.kernels) tiles[kernel.name] = kernel.tile;
    for (const KernelResult& kernel : result.kernels) {
        if (const auto old = tiles.find(kernel.name);
            old != tiles.end() && old->second != kernel.tile)
            moves.push_back(fmt::format("moved  {}: {} to {}", kernel.name, tile_text(old->second),
                                        tile_text(kernel.tile)));
    }
    const std::map<std::string, std::string> before = places_of(base);
    for (const auto& [name, place] : places_of(result)) {
        if (const auto old = before.find(name); old != before.end() && old->second != place)
            moves.push_back(fmt::format("moved  {}: {} to {}", name, old->second, place));
    }
    std::vector<std::string> changes;
    const auto add_missing = [&](const char* verb, const Result& from, const Result& other) {
        const std::map<std::string, Cycle> others = conflicts_of(other);
        for (const auto& [name, cycles] : conflicts_of(from)) {
            if (!others.contains(name))
                changes.push_back(
                    fmt::format("{}   conflict of {}: {}", verb, name, counted(cycles, "cycle")));
        }
    };
    add_missing("came", result, base);
    add_missing("went", base, result);
    if (moves.empty() && changes.empty())
        out << "  No buffer moved, and no conflict came or went.\n";
    write_some(out, moves, in_full);
    write_some(out, changes, in_full);
}

}  // namespace

const char* status_of(const Variant& variant) {
    if (!variant.run) return "error";
    return finished(variant) != nullptr && !variant.fault.empty()
               ? "constraint"
               : status_name(variant.run->result.status);
}

void write_text(std::ostream& out, const std::vector<Variant>& variants, bool in_full) {
    const auto first = std::ranges::find_if(variants, finished);
    const Result* base = first != variants.end() ? finished(*first) : nullptr;
    write_table(out, variants, base);
    if (base != nullptr) write_note_on_assumptions(out, *first->run);
    for (const Variant& variant : variants) {
        const Result* result = finished(variant);
        if (result == base && variant.fault.empty()) continue;
        out << '\n' << variant.name << '\n';
        if (!variant.fault.empty()) write_wrapped(out, "  ", variant.fault);
        if (result != nullptr && result != base) write_changes(out, *base, *result, in_full);
    }
}

void write_json(JsonWriter& json, const std::vector<Variant>& variants) {
    json.object([&] {
        json.member("version", 1).key("runs").objects(variants, [&](const Variant& variant) {
            json.member("name", variant.name).key("summary");
            if (variant.run) {
                write_json(json, *variant.run);
            } else {
                json.object([&] { json.member("status", "error"); });
            }
            if (!variant.fault.empty()) json.member("reason", variant.fault);
        });
    });
}

}  // namespace aiestall
