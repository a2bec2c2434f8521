#include "sim/report/csv.h"

namespace aiestall {

CsvWriter& CsvWriter::text(std::string_view cell) {
    const bool quoted = cell.find_first_of(",\"\r\n") != std::string_view::npos;
    if (quoted) row_ += '"';
    if (cell.find_first_of("=+-@\t\r") == 0) row_ += '\'';
    for (const char letter : cell) row_.append(letter == '"' ? 2 : 1, letter);
    row_ += quoted ? "\"," : ",";
    return *this;
}

void CsvWriter::end_row() {
    row_.back() = '\n';
    out_ << row_;
    row_.clear();
}

}  // namespace aiestall
