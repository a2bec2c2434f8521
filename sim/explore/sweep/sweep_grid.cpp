#include "sim/explore/sweep/sweep_grid.h"

#include <algorithm>

#include "sim/support/diagnostics.h"
#include "sim/support/expression.h"

namespace aiestall {
namespace {

using limits::kSweepPoints;
constexpr const char* kHint = "write it as in params.n=256,512 or iterations=1..64 or x=0..4096:32";

/// Commas inside brackets or quotes belong to a value.
std::vector<std::string> split_values(const std::string& text) {
    std::vector<std::string> values(1);
    int depth = 0;
    char quote = 0;
    for (const char letter : text) {
        if (quote != 0) {
            if (letter == quote) quote = 0;
        } else if (letter == '"' || letter == '\'') {
            quote = letter;
        } else if (letter == ',' && depth == 0) {
            values.emplace_back();
            continue;
        } else {
            depth += std::string_view("[{(").find(letter) != std::string_view::npos ? 1 : 0;
            depth -= std::string_view("]})").find(letter) != std::string_view::npos ? 1 : 0;
        }
        values.back() += letter == '\n' || letter == '\r' ? ' ' : letter;
    }
    if (depth != 0 || quote != 0)
        throw InputError({}, fmt::format("'{}' has an open bracket or quote", text), kHint);
    return values;
}

}  // namespace

SweepGrid::Run SweepGrid::read_run(const std::string& text) {
    if (text.empty()) throw InputError({}, "--vary has an empty value", kHint);
    const std::size_t dots = text.find("..");
    const std::optional<std::int64_t> first = parse_integer(text.substr(0, dots));
    if (dots == std::string::npos || !first) return {text};
    const std::size_t colon = text.find(':', dots);
    const std::optional<std::int64_t> last = parse_integer(text.substr(dots + 2, colon - dots - 2));
    const std::optional<std::int64_t> step =
        colon == std::string::npos ? 1 : parse_integer(text.substr(colon + 1));
    if (!last || !step || *step < 1 || *last < *first || *first < -kSweepPoints ||
        *last > kSweepPoints)
        throw InputError({}, fmt::format("'{}' is not a rising range of whole numbers", text),
                         kHint);
    return {"", *first, *step, static_cast<std::uint64_t>((*last - *first) / *step + 1)};
}

SweepGrid::SweepGrid(const std::vector<std::string>& options) {
    for (const std::string& option : options) {
        const std::size_t equals = option.find('=');
        const std::string path(trim(option.substr(0, equals)));
        if (equals == std::string::npos || path.empty())
            throw InputError({}, fmt::format("--vary '{}' needs a path and values", option), kHint);
        if (std::ranges::count(paths_, path) > 0)
            throw InputError({}, fmt::format("'{}' is varied twice", path), "list its values once");
        paths_.push_back(path);
        runs_.emplace_back();
        counts_.push_back(0);
        for (const std::string& value : split_values(option.substr(equals + 1)))
            counts_.back() += runs_.back().emplace_back(read_run(std::string(trim(value)))).count;
        if (counts_.back() > kSweepPoints / points_)
            throw InputError({}, "the sweep has more than 10^12 points", "take larger steps");
        points_ *= counts_.back();
    }
}

std::vector<std::string> SweepGrid::listed_values() const {
    std::vector<std::string> values;
    for (const std::vector<Run>& axis : runs_) {
        for (const Run& run : axis) {
            if (run.step == 0) values.push_back(run.text);
        }
    }
    return values;
}

std::vector<std::string> SweepGrid::values_at(std::uint64_t point) const {
    std::vector<std::string> values(paths_.size());
    for (std::size_t axis = paths_.size(); axis-- > 0; point /= counts_[axis]) {
        std::uint64_t index = point % counts_[axis];
        auto run = runs_[axis].begin();
        for (; index >= run->count; ++run) index -= run->count;
        values[axis] =
            run->step == 0
                ? run->text
                : std::to_string(run->first + static_cast<std::int64_t>(index) * run->step);
    }
    return values;
}

}  // namespace aiestall
