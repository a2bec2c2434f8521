#pragma once

#include <map>

#include "sim/support/tree.h"

namespace aiestall {

struct CsvTable {
    /// Located cells, by their column's name in lower case.
    using Row = std::map<std::string, Node>;
    std::vector<Row> rows;
};

/// Reads a file of several tables, as Vitis or a spreadsheet saves it. Each table is known by its
/// header, which has at least the given columns in any order. A table that is missing, or a row
/// that lacks one of those cells, is a located error.
[[nodiscard]] std::vector<CsvTable> read_csv_tables(
    const std::filesystem::path& path, const std::vector<std::vector<std::string>>& headers);

}  // namespace aiestall
