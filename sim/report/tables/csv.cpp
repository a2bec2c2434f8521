#include "sim/report/tables/csv.h"

namespace aiestall {

std::string csv_cell(std::string_view text) {
    std::string cell = text.find_first_of("=+-@\t\r") == 0 ? "'" : "";
    for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
    return text.find_first_of(",\"\r\n") == std::string_view::npos ? cell : '"' + cell + '"';
}

CsvWriter& CsvWriter::text(std::string_view cell) {
    row_ += csv_cell(cell) + ',';
    return *this;
}

void CsvWriter::end_row() {
    row_.back() = '\n';
    out_ << row_;
    row_.clear();
}

}  // namespace aiestall
