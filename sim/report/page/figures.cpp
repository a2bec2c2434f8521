// The figures that a page shows beside those of the summary. The page works out none of its own.

#include "sim/report/page/figures.h"

#include <fmt/format.h>

#include "sim/report/figures.h"
#include "sim/report/page/parts.h"
#include "sim/report/sentences/phrases.h"
#include "sim/report/text/text_table.h"
#include "sim/support/wording.h"

namespace aiestall {
namespace {

struct FigureRow {
    std::string title;
    std::string text;
    std::optional<double> number;  ///< If it can be held against that of another run.
    bool is_better_higher = false;
};

std::vector<FigureRow> figure_rows(const Run& run) {
    const Result& result = run.result;
    const bool has_figures =
        result.status == Status::finished && result.kernel_of_unknown_length() == nullptr;
    const bool is_guess = !has_figures || result.assumed_kernel() != nullptr;
    const auto row = [](std::string title, double number, bool is_known,
                        bool is_better_higher = false) {
        return is_known ? FigureRow{std::move(title), decimal(number), number, is_better_higher}
                        : FigureRow{std::move(title), "unknown"};
    };
    const bool is_of_the_run = result.has_fixed_work || result.kernels.empty();
    std::vector<FigureRow> rows{
        row(is_of_the_run                        ? "Cycles"
            : result.is_steady() || !has_figures ? "Cycles an iteration"
                                                 : "Cycles an iteration, not yet steady",
            is_of_the_run ? static_cast<double>(result.cycles) : result.length(), has_figures)};
    if (std::ranges::any_of(result.io, &IoResult::is_result))
        rows.push_back(row("MB/s", result.mb_per_s, !is_guess, true));
    if (has_figures && is_guess) rows.front().text = "at least " + rows.front().text;
    if (result.status != Status::finished) rows.front().text = status_name(result.status);
    rows.push_back(
        {"Bottleneck", result.status == Status::finished ? result.bottleneck.name : "none"});
    for (const CoreState kind : kStallStates)
        rows.push_back(row(capitalised(state_name(kind)) + " stall cycles",
                           static_cast<double>(total_cycles(result, kind)), !is_guess));
    return rows;
}

std::uint64_t output_bytes(const Result& result) {
    std::uint64_t bytes = 0;
    for (const IoResult& io : result.io) bytes += io.is_result ? io.bytes : 0;
    return bytes;
}

struct TileTotals {
    KernelCounters own;
    ByState steady;
};

}  // namespace

void write_figures(JsonWriter& json, const Run& run, const Run* base) {
    const std::vector<FigureRow> before =
        base != nullptr ? figure_rows(*base) : std::vector<FigureRow>();
    const std::vector<FigureRow> rows = figure_rows(run);
    // Of runs that do different amounts of work, only the rates are better or worse.
    const bool has_same_work =
        base != nullptr && output_bytes(base->result) == output_bytes(run.result);
    std::size_t index = 0;
    json.objects(rows, [&](const FigureRow& row) {
        json.member("title", row.title).member("text", row.text);
        if (before.size() != rows.size()) return;
        const FigureRow& old = before[index++];
        json.member("before", old.text);
        if (!row.number || !old.number || row.title != old.title || row.text == old.text ||
            !(has_same_work || row.is_better_higher))
            return;
        const bool has_risen = *row.number > *old.number;
        json.member("isBetter", has_risen == row.is_better_higher);
        json.member("change", *old.number == 0
                                  ? "▲ from 0"
                                  : fmt::format("{} {:+.1f} %", has_risen ? "▲" : "▼",
                                                100 * (*row.number - *old.number) / *old.number));
    });
}

std::string why_figures_are_unknown(const Result& result) {
    if (result.status != Status::finished) return {};
    if (const KernelResult* kernel = result.kernel_of_unknown_length())
        return fmt::format(
            "The figures are unknown, since {} takes a time that depends on its data. "
            "Give its 'cycles' in an overlay.",
            kernel->name);
    if (const KernelResult* kernel = result.assumed_kernel())
        return fmt::format(
            "The figures are unknown, since {} has no program. Give its code with "
            "--code FILE, or a 'program' in an overlay.",
            kernel->name);
    return {};
}

void write_totals(JsonWriter& json, const Run& run) {
    const Result& result = run.result;
    const Result& paced = run.paced().result;
    std::map<Tile, TileTotals> tiles;
    KernelCounters all;
    for (std::size_t index = 0; index < result.kernels.size(); ++index) {
        const KernelResult& kernel = result.kernels[index];
        for (KernelCounters* sum : {&all, &tiles[kernel.tile].own}) {
            sum->cycles += kernel.counters.cycles;
            sum->stalls += kernel.counters.stalls;
        }
        tiles[kernel.tile].steady += paced.kernels[index].counters.cycles;
    }
    const auto write_states = [&](const char* key, const auto& figure_of) {
        json.key(key).object([&] {
            for (const CoreState state : kCoreStates)
                json.member(state_name(state), figure_of(state));
        });
    };
    const auto write_sums = [&](const KernelCounters& sums, std::size_t cores) {
        const double cycles = std::max(static_cast<double>(result.cycles * cores), 1.0);
        const auto own = [&](CoreState state) { return static_cast<double>(sums.cycles[state]); };
        write_states("cycles", [&](CoreState state) { return sums.cycles[state]; });
        write_states("counts", [&](CoreState state) { return sums.stalls[state]; });
        write_states("percent",
                     [&](CoreState state) { return rounded(100 * own(state) / cycles); });
        write_states("ns", [&](CoreState state) {
            return static_cast<double>(run.image.device.clock.time_of(sums.cycles[state])) / 1000;
        });
    };
    json.key("totals").object([&] { write_sums(all, tiles.size()); });
    json.key("tileTotals").object([&] {
        for (const auto& [tile, totals] : tiles) {
            json.key(tile_key(tile)).object([&, &sums = totals] {
                write_sums(sums.own, 1);
                if (!paced.is_steady() || paced.has_fixed_work) return;
                write_states("steadyPercent", [&](CoreState state) {
                    return rounded(100 * paced.share_of(static_cast<double>(sums.steady[state])));
                });
            });
        }
    });
}

}  // namespace aiestall
