#pragma once

#include <map>
#include <ostream>

#include "sim/analysis/records/related_stalls.h"

namespace aiestall {

/// One of the stall tables of Vitis Analyzer (UG1076, "AI Engine Stall Analysis").
struct StallTable {
    const char* kind;
    const char* prefix;  ///< Of its records' names.
    std::vector<std::string> columns;
    // The first column is the name, and the duration follows the start.
    std::size_t start_column;
    std::size_t related_column;  ///< 0 if it has none.
};

/// Those of memory, stream, cascade and lock stalls, then that of the DMA channels.
[[nodiscard]] const std::vector<StallTable>& stall_tables();
/// The position of a stall's table in that list.
[[nodiscard]] std::size_t table_of(const Stall& stall);

/// The rows of the stall tables, from a closed log.
class StallTables {
public:
    StallTables(const Image& image, const StallLog& log);

    /// A cell for each column. The name, the times and the related stalls are left empty.
    [[nodiscard]] std::vector<std::string> cells_of(const StallShape& shape) const;
    [[nodiscard]] const RelatedStalls& related() const { return related_; }

    void write_table(std::ostream& out, std::size_t table) const;
    void write_beats(std::ostream& out, IoPortId port) const;

private:
    using Cells = std::vector<std::string>;

    [[nodiscard]] std::string kernel_cell(KernelId id) const;
    [[nodiscard]] std::string buffer_cell(const Party& party) const;
    [[nodiscard]] std::string holder_cell(const Stall& stall) const;
    [[nodiscard]] Cells memory_cells(const Stall& stall) const;
    [[nodiscard]] Cells link_cells(const StallShape& shape) const;
    [[nodiscard]] Cells lock_cells(const Stall& stall) const;

    const Image& image_;
    const StallLog& log_;
    RelatedStalls related_;
    std::map<BufferId, std::size_t> system_numbers_;
};

/// `Tile [24,0]`, or `Memory Tile [3,0]`.
[[nodiscard]] std::string tile_cell(Tile tile);

}  // namespace aiestall
