#include "sim/input/graph/vitis/csv_tables.h"

#include <algorithm>
#include <optional>
#include <sstream>

#include "sim/support/draft.h"
#include "sim/support/text_file.h"

namespace aiestall {
namespace {

constexpr const char* kTableHint = "is the file whole, and a Map_Report.csv as Vitis writes it?";

/// A separator inside quotes or round brackets is text.
std::vector<Node> split(const std::string& line, char separator, const Location& where) {
    std::vector<Node> cells{draft::text("", where)};
    bool quoted = false;
    bool bracketed = false;
    for (std::size_t at = 0; at < line.size(); ++at) {
        const char letter = line[at];
        if (letter == '"' && (!quoted || line[at + 1] != '"')) {
            quoted = !quoted;
        } else if (letter == separator && !quoted && !bracketed) {
            cells.push_back(draft::text("", {where.file, where.line, static_cast<int>(at) + 2}));
        } else {
            bracketed = letter == '(' || (bracketed && letter != ')');
            cells.back().text += letter;
            at += letter == '"' ? 1 : 0;
        }
    }
    if (quoted) throw InputError(cells.back().where, "the line ends inside quotes", kTableHint);
    for (Node& cell : cells) cell.text = std::string(trim(cell.text));
    return cells;
}

}  // namespace

std::vector<CsvTable> read_csv_tables(const std::filesystem::path& path,
                                      const std::vector<std::vector<std::string>>& headers) {
    const std::string text = read_text_file(path);
    if (std::cmp_greater(std::ranges::count(text, '\n'), limits::kBuffers))
        throw InputError(
            Location::of_file(path.string()),
            fmt::format("it has over {} lines, and a design may have only so many buffers",
                        grouped(limits::kBuffers)),
            kTableHint);
    std::istringstream lines(text);
    Location where{Location::of_file(path.string()).file, 0, 1};
    std::vector<CsvTable> tables(headers.size());
    std::vector<bool> seen(headers.size());
    std::optional<std::size_t> current;
    std::vector<std::string> columns;
    char separator = ',';
    for (std::string line; std::getline(lines, line);) {
        ++where.line;
        if (line.find_first_not_of(" \t,;|\"") == std::string::npos || line.starts_with('#'))
            continue;
        const std::size_t mark = line.find_first_of(",;\t|");
        const char own_separator = mark == std::string::npos ? separator : line[mark];
        std::vector<std::string> names;
        for (const Node& cell : split(line, own_separator, where)) names.push_back(fold(cell.text));
        const auto header =
            std::ranges::find_if(headers, [&](const std::vector<std::string>& wanted) {
                return std::ranges::all_of(wanted, [&](const std::string& name) {
                    return std::ranges::count(names, name) > 0;
                });
            });
        if (header != headers.end()) {
            current = header - headers.begin();
            seen[*current] = true;
            columns = names;
            separator = own_separator;
        } else if (current) {
            const std::vector<Node> cells = split(line, separator, where);
            CsvTable::Row& row = tables[*current].rows.emplace_back();
            for (std::size_t column = 0; column < std::min(cells.size(), columns.size()); ++column)
                row[columns[column]] = cells[column];
            for (std::size_t column = columns.size(); column < cells.size(); ++column) {
                if (!cells[column].text.empty())
                    throw InputError(cells[column].where,
                                     "this row has more cells than its table has columns",
                                     kTableHint);
            }
            for (const std::string& name : headers[*current]) {
                if (row[name].text.empty())
                    throw InputError(where, fmt::format("this row has no '{}'", name), kTableHint);
            }
        }
    }
    where.line = std::max(where.line, 1);
    for (std::size_t table = 0; table < headers.size(); ++table) {
        if (!seen[table])
            throw InputError(
                where,
                fmt::format("the file has no table with the columns {}", join(headers[table])),
                kTableHint);
    }
    return tables;
}

}  // namespace aiestall
