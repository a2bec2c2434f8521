#include "sim/report/traces/timeline.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/analysis/records/stall_log.h"
#include "sim/report/text/text_table.h"
#include "sim/report/traces/trace_names.h"
#include "sim/support/wording.h"

namespace aiestall {
namespace {

constexpr Cycle kColumns = 60;
constexpr Cycle kMostCycles = 10 * kColumns;
constexpr std::size_t kMostTiles = 4;
constexpr std::size_t kLongestLabel = 24;

struct Row {
    std::string label;
    std::string marks;
};
struct TileRows {
    Tile tile;
    std::vector<Row> rows;
    std::size_t interest = 0;
};

void add_lanes(const Image& image, const Excerpt& excerpt, std::map<Tile, TileRows>& tiles) {
    const CycleRange cycles = excerpt.cycles_of_changes();
    std::map<AgentId, std::string> marks;
    for (const StateChange& change : excerpt.changes) {
        std::string& lane = marks[change.agent];
        lane.resize(change.cycle - cycles.from);
        lane.resize(cycles.to - cycles.from, "=-MSCL "[static_cast<std::size_t>(change.state)]);
    }
    for (const auto& [agent, lane] : marks) {
        if (lane.find_first_not_of(' ') == std::string::npos) continue;
        TileRows& tile = tiles[tile_of(image, agent)];
        tile.rows.push_back({lane_name(image, agent) + ' ' + lane_subject(image, agent), lane});
        if (agent.core()) tile.interest += 1 + std::ranges::count_if(lane, ::isupper);
    }
}

void add_banks(const Image& image, const Excerpt& excerpt, std::map<Tile, TileRows>& tiles) {
    const CycleRange cycles = excerpt.cycles_of_changes();
    std::map<std::pair<Tile, unsigned>, std::string> marks;
    for (const BankAccess& access : excerpt.accesses) {
        for (unsigned bank = 0; bank < kMaxBanks; ++bank) {
            if ((access.asked >> bank & 1U) == 0) continue;
            char& mark =
                marks.try_emplace({memory_of(image, access), bank}, cycles.to - cycles.from, ' ')
                    .first->second[access.cycle - cycles.from];
            mark = mark == ' ' ? '.' : mark == '.' ? '2' : std::min<char>(mark + 1, '9');
        }
    }
    for (const auto& [place, lane] : marks) {
        const auto [tile, bank] = place;
        tiles[tile].rows.push_back(
            {fmt::format("bank {}, physical {}",
                         bank / image.device.shape_of(tile).memory.interleave, bank),
             lane});
        tiles[tile].interest += kMostCycles * std::ranges::count_if(lane, ::isdigit);
    }
}

void write_block(std::ostream& out, const std::vector<TileRows>& tiles, Cycle first,
                 std::size_t offset, std::size_t width) {
    std::string ruler;
    for (Cycle cycle = first; cycle < first + width; ++cycle) {
        if (cycle % 10 != 0 || cycle - first < ruler.size()) continue;
        ruler.resize(cycle - first, ' ');
        ruler += fmt::format("|{}", cycle);
    }
    TextTable table("<<<");
    table.add({"tile", "cycle", ruler});
    for (const TileRows& tile : tiles) {
        for (const Row& row : tile.rows) {
            std::string label = on_one_line(row.label);
            if (label.size() > kLongestLabel)
                label = fmt::format("{}...", label.substr(0, kLongestLabel - 3));
            table.add({&row != tile.rows.data() ? ""
                       : tile.tile.is_compute() ? tile_text(tile.tile)
                                                : "M" + tile_text(tile.tile),
                       label, row.marks.substr(offset, width)});
        }
    }
    table.write(out);
}

}  // namespace

Excerpt::Scope timeline_scope(const Result& result, const std::optional<CycleRange>& window) {
    if (window) return {{window->from, std::min(window->to, window->from + kMostCycles)}};
    if (result.status != Status::deadlock && !result.conflicts.empty() &&
        result.conflicts.front().stall_cycles > 0)
        return {scope_around(result.conflicts.front(), kColumns).cycles};
    const Cycle end = result.status == Status::deadlock ? result.cycles : result.cycles / 2;
    const Cycle from = end - std::min(end, kColumns);
    return {{from, from + kColumns}};
}

void write_timeline(std::ostream& out, const Image& image, const Excerpt& excerpt, bool in_full) {
    std::map<Tile, TileRows> by_place;
    add_lanes(image, excerpt, by_place);
    add_banks(image, excerpt, by_place);
    if (by_place.empty()) {
        out << "Timeline: no core and no DMA channel works in these cycles.\n";
        return;
    }
    std::vector<TileRows> tiles;
    for (auto& [tile, rows] : by_place) tiles.emplace_back(std::move(rows)).tile = tile;
    if (!in_full && tiles.size() > kMostTiles) {
        std::ranges::stable_sort(tiles, std::greater{}, &TileRows::interest);
        tiles.resize(kMostTiles);
        std::ranges::sort(tiles, {}, &TileRows::tile);
    }
    const CycleRange cycles = excerpt.cycles_of_changes();
    out << fmt::format(
        "Timeline of cycles {}:{}{}\n", cycles.from, cycles.to,
        tiles.size() == by_place.size()
            ? ""
            : fmt::format(" ({} of {} tiles; -v shows all)", tiles.size(), by_place.size()));
    for (Cycle first = cycles.from; first < cycles.to; first += kColumns) {
        if (first > cycles.from) out << '\n';
        write_block(out, tiles, first, first - cycles.from, std::min(kColumns, cycles.to - first));
    }
    out << "  = works   - wrapper or set-up   waits: M memory, S stream, C cascade, L lock\n"
           "  In a bank, . is one request, and a digit is that many in conflict.\n";
}

}  // namespace aiestall
