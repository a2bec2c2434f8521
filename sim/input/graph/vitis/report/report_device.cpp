#include <algorithm>
#include <array>

#include "sim/input/graph/vitis/report/compiler_report.h"
#include "sim/support/draft.h"

namespace aiestall {

void add_device(const Node& report, Node& design, Diagnostics& diagnostics) {
    using namespace draft;
    struct Known {
        const char* name;
        int generation;  // As aie-rt numbers them.
        int columns;
        int rows;
        int memory_rows;
    };
    constexpr std::array kKnown{Known{"vck190", 1, 50, 8, 0}, Known{"vek280", 2, 38, 8, 2},
                                Known{"ve2302", 2, 17, 2, 1}, Known{"vek385", 5, 36, 4, 2}};
    const Node& config = required(report, "aie_driver_config");
    const std::int64_t generation = integer_at(config, "hw_gen");
    const std::int64_t columns = integer_at(config, "num_columns");
    const std::int64_t rows = integer_at(config, "aie_tile_num_rows");
    const std::int64_t memory_rows = integer_at(config, "aie_tile_row_start") - 1;
    const auto fit = [&](const Known& known) {
        return known.generation != generation ? 0
               : known.columns == columns && known.rows == rows && known.memory_rows == memory_rows
                   ? 2
                   : 1;
    };
    const Known& best = *std::ranges::max_element(kKnown, {}, fit);
    if (fit(best) == 0) {
        throw InputError(required(config, "hw_gen").where,
                         fmt::format("hw_gen {} is no generation that aiestall knows", generation),
                         "it knows 1 (AIE), 2 (AIE-ML) and 5 (AIE-ML v2)");
    }
    add(design, "device", text(best.name, config.where));
    if (fit(best) == 2) return;
    diagnostics.warn(config.where, "assumed_device",
                     fmt::format("no bundled device has {} x {} tiles, so {} is resized to that",
                                 columns, rows, best.name),
                     "every column is taken to reach the programmable logic; a device file of your "
                     "own can say better");
    for (const auto& [key, value] :
         std::map<std::string, std::int64_t>{{"columns", columns},
                                             {"rows", rows},
                                             {"memory_tile_rows", memory_rows},
                                             {"plio_first_column", 0},
                                             {"plio_columns", columns}}) {
        add(section(design, "hardware"), key, number(value, config.where));
    }
}

}  // namespace aiestall
