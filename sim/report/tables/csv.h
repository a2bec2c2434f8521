#pragma once

#include <fmt/format.h>

#include <ostream>
#include <string_view>

namespace aiestall {

/// Text stays text: one that a spreadsheet would run as a formula gets a `'` before it.
[[nodiscard]] std::string csv_cell(std::string_view text);

/// Writes comma-separated rows (RFC 4180, with `\n`).
class CsvWriter {
public:
    CsvWriter(std::ostream& out, std::string_view header) : out_(out) { out_ << header << '\n'; }

    CsvWriter& text(std::string_view cell);
    template <class Number>
    CsvWriter& number(Number value) {
        fmt::format_to(std::back_inserter(row_), "{},", value);
        return *this;
    }
    void end_row();

private:
    std::ostream& out_;
    std::string row_;
};

}  // namespace aiestall
