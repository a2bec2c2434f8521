#include "sim/kernel/assembly/syntax.h"

#include <algorithm>

#include <fmt/format.h>
#include "sim/support/diagnostics.h"
#include "sim/support/wording.h"

namespace aiestall::assembly {

void for_each_line(std::string_view text, const Location& file,
                   const std::function<void(std::string_view, const Location&)>& visit) {
    Location where{file.file, 0, 1};
    std::size_t count = 0;
    for (std::size_t start = 0; start < text.size();) {
        const std::size_t end = std::min(text.find('\n', start), text.size());
        const std::string_view line = trim(text.substr(start, end - start));
        ++where.line;
        start = end + 1;
        if (line.empty()) continue;
        if (++count > limits::kListingLines ||
            (line.size() > limits::kListingLineBytes && !line.starts_with("//")))
            throw InputError(
                where,
                fmt::format("a listing has at most {} lines, of {} bytes each",
                            grouped(limits::kListingLines), grouped(limits::kListingLineBytes)),
                "give the code of one core or kernel");
        if (line.find('\x1b') != std::string_view::npos)
            throw InputError(where, "this line has a terminal's colour codes",
                             "write the listing to a file, without colours");
        visit(line, where);
    }
}

std::vector<std::string_view> split_outside_brackets(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    if (trim(text).empty()) return parts;
    int depth = 0;
    bool is_quoted = false;
    std::size_t start = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char letter = text[at];
        if (letter == '"') is_quoted = !is_quoted;
        if (is_quoted) continue;
        depth +=
            (letter == '[' || letter == '(' ? 1 : 0) - (letter == ']' || letter == ')' ? 1 : 0);
        if (letter != separator || depth > 0) continue;
        parts.push_back(trim(text.substr(start, at - start)));
        start = at + 1;
    }
    parts.push_back(trim(text.substr(start)));
    return parts;
}

std::pair<std::string_view, std::string_view> first_word(std::string_view text) {
    text = trim(text);
    const std::size_t end = std::min(text.find_first_of(" \t"), text.size());
    return {text.substr(0, end), trim(text.substr(end))};
}

std::string tidy_bundle(std::string_view text) {
    std::string tidy;
    for (std::string_view operation : split_outside_brackets(text, ';')) {
        if (operation.empty() || fold(operation.substr(0, 3)) == "nop") continue;
        const char* separator = tidy.empty() ? "" : "; ";
        while (!operation.empty()) {
            const auto [word, rest] = first_word(operation);
            tidy.append(std::exchange(separator, " ")).append(word);
            operation = rest;
        }
    }
    return tidy.empty() ? "nop" : tidy;
}

}  // namespace aiestall::assembly
