#include "sim/report/text/text_table.h"

#include <algorithm>
#include <numeric>
#include <sstream>
#include <utility>

namespace aiestall {
namespace {

std::size_t width_of(const std::string& text) {
    const auto starts_a_character = [](char byte) { return (byte & 0xC0) != 0x80; };
    return std::ranges::count_if(text, starts_a_character);
}

/// Adds `text` to `line`, broken at spaces. Writes the full lines, and returns the last.
std::string continued(std::ostream& out, std::string line, const std::string& text) {
    const std::size_t lead = width_of(line);
    std::istringstream words(text);
    bool has_word = false;
    for (std::string word; words >> word; has_word = true) {
        if (has_word && width_of(line) + 1 + width_of(word) > kTextWidth) {
            out << std::exchange(line, std::string(lead, ' ')) << '\n';
        } else if (has_word) {
            line += ' ';
        }
        line += word;
    }
    return line;
}

}  // namespace

void TextTable::write(std::ostream& out, std::size_t indent) const {
    constexpr std::size_t kFoldIndent = 4;
    std::vector<std::size_t> widths(alignments_.size());
    for (const std::vector<std::string>& row : rows_) {
        for (std::size_t column = 0; column < row.size(); ++column)
            widths[column] = std::max(widths[column], width_of(row[column]));
    }
    // Text in the last column can go on in the next line.
    if (alignments_.back() == '<') widths.back() = std::min(widths.back(), kTextWidth / 4);
    const auto fits = [&](std::size_t first, std::size_t start, std::size_t gap) {
        return std::reduce(widths.begin() + static_cast<std::ptrdiff_t>(first), widths.end(),
                           start) +
                   gap * (widths.size() - first - 1) <=
               kTextWidth;
    };
    const std::size_t gap = !fits(0, indent, 2) && fits(0, indent, 1) ? 1 : 2;
    // A row that is still too wide is folded before this column.
    std::size_t fold = 0;
    while (fold + 1 < widths.size() && !fits(fold, indent + (fold > 0 ? kFoldIndent : 0), gap))
        ++fold;
    for (const std::vector<std::string>& row : rows_) {
        std::string line(indent, ' ');
        const auto end_line = [&] {
            out << line.substr(0, line.find_last_not_of(' ') + 1) << '\n';
        };
        for (std::size_t column = 0; column < row.size(); ++column) {
            if (column == fold && fold > 0) {
                end_line();
                line.assign(indent + kFoldIndent, ' ');
            }
            const std::string& cell = row[column];
            if (width_of(line) + width_of(cell) > kTextWidth && column + 1 == widths.size()) {
                line = continued(out, line, cell);
                break;
            }
            const std::string padding(widths[column] - std::min(widths[column], width_of(cell)),
                                      ' ');
            line += (alignments_[column] == '<' ? cell + padding : padding + cell) +
                    std::string(gap, ' ');
        }
        end_line();
    }
}

void write_wrapped(std::ostream& out, const std::string& lead, const std::string& text) {
    const std::string last = continued(out, lead, text);
    out << last << '\n';
}

}  // namespace aiestall
