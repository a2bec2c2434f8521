#include "sim/report/text/text_table.h"

#include <algorithm>
#include <numeric>
#include <span>
#include <sstream>
#include <utility>
#include "sim/support/wording.h"

namespace aiestall {
namespace {

std::size_t width_of(const std::string& text) {
    const auto starts_a_character = [](char byte) { return (byte & 0xC0) != 0x80; };
    return std::ranges::count_if(text, starts_a_character);
}

/// The columns that share a line.
struct Stretch {
    std::size_t first;
    std::size_t end;
    std::size_t indent;
    std::size_t gap;
};

/// From the right, as many columns to a line as fit with narrow gaps.
std::vector<Stretch> fold(const std::vector<std::size_t>& widths, std::size_t indent) {
    constexpr std::size_t kFoldIndent = 4;
    const auto start_of = [&](std::size_t first) { return indent + (first > 0 ? kFoldIndent : 0); };
    std::vector<Stretch> stretches;
    for (std::size_t end = widths.size(); end > 0; end = stretches.front().first) {
        const auto fits = [&](std::size_t first, std::size_t gap) {
            const auto part = std::span(widths).subspan(first, end - first);
            return std::reduce(part.begin(), part.end(),
                               start_of(first) + gap * (part.size() - 1)) <= kTextWidth;
        };
        std::size_t first = 0;
        while (first + 1 < end && !fits(first, 1)) ++first;
        stretches.insert(stretches.begin(),
                         {first, end, start_of(first), fits(first, 2) ? 2U : 1U});
    }
    return stretches;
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
    std::vector<std::size_t> widths(alignments_.size());
    for (const std::vector<std::string>& row : rows_) {
        for (std::size_t column = 0; column < row.size(); ++column)
            widths[column] = std::max(widths[column], width_of(row[column]));
    }
    // Text in the last column can go on in the next line.
    if (alignments_.back() == '<') widths.back() = std::min(widths.back(), kTextWidth / 4);
    const std::vector<Stretch> stretches = fold(widths, indent);
    for (const std::vector<std::string>& row : rows_) {
        for (const Stretch& stretch : stretches) {
            std::string line(stretch.indent, ' ');
            for (std::size_t column = stretch.first; column < std::min(stretch.end, row.size());
                 ++column) {
                const std::string& cell = row[column];
                const std::string padding(widths[column] - std::min(widths[column], width_of(cell)),
                                          ' ');
                if (width_of(line) + width_of(cell) > kTextWidth) {
                    line = continued(out, line, cell);
                } else {
                    line += (alignments_[column] == '<' ? cell + padding : padding + cell) +
                            std::string(stretch.gap, ' ');
                }
            }
            line.erase(line.find_last_not_of(' ') + 1);
            if (!line.empty() || stretches.size() == 1) out << line << '\n';
        }
    }
}

void write_wrapped(std::ostream& out, const std::string& lead, const std::string& text) {
    const std::string last = continued(out, lead, text);
    out << last << '\n';
}

void write_settings(std::ostream& out, const std::vector<std::string>& settings) {
    const std::string indent = "    ";
    std::string line = indent;
    for (const std::string& setting : settings) {
        const std::string option = ' ' + command_line_of({setting});
        if (line != indent && line.size() + option.size() + 2 > kTextWidth)
            out << std::exchange(line, indent) << " \\\n";
        line += option;
        // Within its quotes a list may go on in the next line as it is.
        while (line.size() + 2 > kTextWidth &&
               line.rfind("}, {", kTextWidth - 2) != std::string::npos) {
            const std::size_t end = line.rfind("}, {", kTextWidth - 2) + 2;
            out << line.substr(0, end) << '\n';
            line.replace(0, end, indent + "  ");
        }
    }
    if (line != indent) out << line << '\n';
}

}  // namespace aiestall
