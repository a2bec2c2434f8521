#include "sim/report/text/text_table.h"

#include <algorithm>
#include <sstream>

namespace aiestall {
namespace {

std::size_t width_of(const std::string& text) {
    const auto starts_a_character = [](char byte) { return (byte & 0xC0) != 0x80; };
    return std::ranges::count_if(text, starts_a_character);
}

}  // namespace

void TextTable::write(std::ostream& out, std::size_t indent) const {
    std::vector<std::size_t> widths(alignments_.size());
    for (const std::vector<std::string>& row : rows_) {
        for (std::size_t column = 0; column < row.size(); ++column)
            widths[column] = std::max(widths[column], width_of(row[column]));
    }
    for (const std::vector<std::string>& row : rows_) {
        std::string line(indent, ' ');
        for (std::size_t column = 0; column < row.size(); ++column) {
            const std::string padding(widths[column] - width_of(row[column]), ' ');
            line +=
                (alignments_[column] == '<' ? row[column] + padding : padding + row[column]) + "  ";
        }
        out << line.substr(0, line.find_last_not_of(' ') + 1) << '\n';
    }
}

void write_wrapped(std::ostream& out, const std::string& lead, const std::string& text) {
    std::istringstream words(text);
    std::string line = lead;
    bool has_word = false;
    for (std::string word; words >> word; has_word = true) {
        if (has_word && width_of(line) + 1 + width_of(word) > kTextWidth) {
            out << line << '\n';
            line.assign(lead.size(), ' ');
        } else if (has_word) {
            line += ' ';
        }
        line += word;
    }
    out << line << '\n';
}

}  // namespace aiestall
