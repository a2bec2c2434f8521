#include "sim/report/tables/metrics_table.h"

#include "sim/report/figures.h"
#include "sim/report/tables/csv.h"
#include "sim/report/tables/stall_tables.h"
#include "sim/support/wording.h"

namespace aiestall {

void write_metrics(std::ostream& out, const Result& result, const TileNotation* notation) {
    std::string header = "Tile,Column,Row,Kernels,Buffers";
    for (const CoreState state : kStallStates) {
        std::string kind = state_name(state);
        kind[0] = static_cast<char>(std::toupper(kind[0]));
        header += fmt::format(
            ",{0} Stall Time (ns),{0} Stall Percent (%),{0} Stall Count,{0} Stall Count (%)", kind);
    }
    ByState all_stalls;
    for (const TileResult& tile : result.tiles) all_stalls += tile.stalls;
    CsvWriter csv(out,
                  header + ",Assumed" +
                      (notation != nullptr ? fmt::format(",{} Tile", notation->language) : ""));
    for (const TileResult& tile : result.tiles) {
        csv.text(tile_cell(tile.tile)).number(tile.tile.column).number(tile.tile.row);
        csv.text(fmt::to_string(fmt::join(tile.kernels, " ")))
            .text(fmt::to_string(fmt::join(tile.buffers, " ")));
        for (const CoreState state : kStallStates) {
            csv.number(static_cast<double>(result.clock.time_of(tile.cycles[state])) / 1000);
            csv.number(rounded(percent(tile.cycles[state], result.cycles)))
                .number(tile.stalls[state]);
            csv.number(rounded(percent(tile.stalls[state], all_stalls[state])));
        }
        csv.text(tile.has_assumed_kernel ? "true" : "false");
        if (notation != nullptr) csv.text(written_tile(tile.tile));
        csv.end_row();
    }
}

}  // namespace aiestall
