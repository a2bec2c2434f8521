#include "sim/support/wording.h"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <numeric>

namespace aiestall {
namespace {

// Edits, where swapping two neighbouring letters is one.
std::size_t edit_distance(std::string_view from, std::string_view to) {
    std::vector<std::size_t> before_last;
    std::vector<std::size_t> last;
    std::vector<std::size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (std::size_t i = 1; i <= from.size(); ++i) {
        before_last = std::exchange(last, row);
        row[0] = i;
        for (std::size_t j = 1; j <= to.size(); ++j) {
            const std::size_t change = from[i - 1] == to[j - 1] ? 0 : 1;
            row[j] = std::min({last[j] + 1, row[j - 1] + 1, last[j - 1] + change});
            if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1]) {
                row[j] = std::min(row[j], before_last[j - 2] + 1);
            }
        }
    }
    return row.back();
}

}  // namespace

std::string fold(std::string_view text) {
    std::string folded(text);
    for (char& letter : folded) {
        if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
        if (letter == '-') letter = '_';
    }
    return folded;
}

std::string_view trim(std::string_view text) {
    constexpr std::string_view kSpace = " \t\r\n";
    const std::size_t first = text.find_first_not_of(kSpace);
    if (first == std::string_view::npos) return text.substr(text.size());
    return text.substr(first, text.find_last_not_of(kSpace) + 1 - first);
}

std::string join(const std::vector<std::string>& items, std::string_view last, std::size_t most) {
    std::string text;
    const std::size_t shown = std::min(items.size(), most);
    for (std::size_t index = 0; index < shown; ++index) {
        if (index > 0) text += index + 1 == items.size() ? last : ", ";
        text += items[index];
    }
    if (shown < items.size()) text += fmt::format(" and {} more", items.size() - shown);
    return text;
}

std::string nearest(std::string_view wrong, const std::vector<std::string>& known) {
    constexpr std::size_t kLongestSlip = 200;
    if (wrong.size() > kLongestSlip) return {};
    const std::string folded = fold(wrong);
    std::string best;
    std::size_t least = wrong.size() / 3 + 2;
    for (const std::string& candidate : known) {
        if (candidate.size() > wrong.size() + least) continue;
        const std::size_t distance = edit_distance(folded, fold(candidate));
        if (distance < least && distance < std::max(wrong.size(), candidate.size())) {
            least = distance;
            best = candidate;
        }
    }
    return best;
}

std::string suggest(std::string_view wrong, const std::vector<std::string>& known,
                    std::string_view plural_noun) {
    if (const std::string match = nearest(wrong, known); !match.empty()) {
        return fmt::format("did you mean '{}'?", match);
    }
    if (known.empty()) return fmt::format("there are no {}", plural_noun);
    return fmt::format("the {} are: {}", plural_noun, join(known, ", "));
}

std::string shell_word(std::string_view text) {
    return '\'' + boost::replace_all_copy(std::string(text), "'", "'\\''") + '\'';
}

std::string command_line_of(const std::vector<std::string>& settings) {
    std::string line;
    for (const std::string& setting : settings)
        line += (line.empty() ? "--set " : " --set ") + shell_word(setting);
    return line;
}

std::string grouped(std::uint64_t number) {
    std::string digits = std::to_string(number);
    for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
    return digits;
}

std::string counted(std::uint64_t number, std::string_view noun) {
    return fmt::format("{} {}{}", grouped(number), noun, number == 1 ? "" : "s");
}

std::string tile_value(Tile tile) { return fmt::format("[{}, {}]", tile.column, tile.row); }

std::string written_tile(Tile tile) {
    return fmt::format("{}({}, {})", tile.notation->constructor, tile.column, tile.written_row);
}

std::string tile_text(Tile tile) {
    return tile.notation != nullptr ? written_tile(tile) : tile_value(tile);
}

bool matches(std::string_view pattern, std::string_view name) {
    std::size_t star = pattern.find('*');
    if (star == std::string_view::npos) return pattern == name;
    if (!name.starts_with(pattern.substr(0, star))) return false;
    for (name.remove_prefix(star);;) {
        pattern.remove_prefix(star + 1);
        star = pattern.find('*');
        if (star == std::string_view::npos) return name.ends_with(pattern);
        const std::size_t found = name.find(pattern.substr(0, star));
        if (found == std::string_view::npos) return false;
        name.remove_prefix(found + star);
    }
}

std::string tile_phrase(Tile tile) {
    if (tile.notation != nullptr) return written_tile(tile);
    if (tile.is_shim()) return fmt::format("the shim in column {}", tile.column);
    return (tile.is_compute() ? "tile " : "memory tile ") + tile_text(tile);
}

std::string either_tile(const std::vector<Tile>& tiles) {
    std::vector<std::string> names;
    names.reserve(tiles.size());
    for (const Tile tile : tiles) names.push_back(tile_text(tile));
    return join(names, " or ");
}

}  // namespace aiestall
