#include "sim/kernel/assembly/syntax.h"

#include <algorithm>

#include "sim/design/wording.h"

namespace aiestall::assembly {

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
