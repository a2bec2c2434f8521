#pragma once

#include <functional>
#include <ostream>

#include "sim/analysis/related_stalls.h"
#include "sim/report/csv.h"

namespace aiestall {

/// The stall tables of Vitis Analyzer (UG1076, "AI Engine Stall Analysis"), from a closed log.
class StallTables {
public:
    StallTables(const Image& image, const StallLog& log);

    void write_memory_stalls(std::ostream& out) const;
    void write_stream_stalls(std::ostream& out) const;
    void write_cascade_stalls(std::ostream& out) const;
    void write_lock_stalls(std::ostream& out) const;
    void write_dma_stalls(std::ostream& out) const;
    void write_beats(std::ostream& out, IoPortId port) const;

private:
    /// Calls `finish_row` after the six cells that all of a core's tables start with.
    void write_core_stalls(
        std::ostream& out, CoreState kind, std::string_view more_columns,
        const std::function<void(CsvWriter&, const StallRecord&)>& finish_row) const;
    void write_times(CsvWriter& csv, const StallRecord& record) const;
    [[nodiscard]] std::string kernel_cell(KernelId id) const;
    [[nodiscard]] std::string buffer_cell(const Party& party) const;

    void write_link_cells(CsvWriter& csv, const StallRecord& record) const;
    [[nodiscard]] std::string related_cell(const StallRecord& record) const;
    [[nodiscard]] std::string holder_cell(const Stall& stall) const;

    const Image& image_;
    const StallLog& log_;
    RelatedStalls related_;
    std::map<BufferId, std::size_t> system_numbers_;
};

/// `Tile [24,0]`, or `Memory Tile [3,0]`.
[[nodiscard]] std::string tile_cell(Tile tile);

}  // namespace aiestall
