#include "sim/input/graph/vitis/area_group.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "sim/support/draft.h"

namespace aiestall {
namespace {

using namespace draft;

/// Which ranges bind a subject.
enum class Ground : std::uint8_t { tiles, memory_tiles, shim, none };

Ground ground_of(const Subject& subject) {
    if (subject.kind == Subject::Kind::io) return Ground::shim;
    if (subject.terminal.kind == Terminal::Kind::shared) return Ground::memory_tiles;
    return subject.kind == Subject::Kind::stream ? Ground::none : Ground::tiles;
}

bool is_set(const Node& group, std::string_view key) {
    const Node* flag = member(&group, key);
    if (flag != nullptr && fold(flag->text) != "true" && fold(flag->text) != "false")
        throw InputError(flag->where, fmt::format("'{}' must be true or false", key),
                         "write one of those");
    return flag != nullptr && fold(flag->text) == "true";
}

/// `(c,r):(c,r)` or `(c,r)`; for the shim also `c:c` or `c`.
Area parse_range(const Node& node, bool is_shim) {
    std::string bare = node.text;
    std::erase(bare, ' ');
    if (bare.find(':') == std::string::npos) bare += ':' + bare;
    Tile one;
    Tile other;
    int length = -1;
    std::sscanf(bare.c_str(), "(%4d,%4d):(%4d,%4d)%n", &one.column, &one.row, &other.column,
                &other.row, &length);
    if (is_shim && length < 0)
        std::sscanf(bare.c_str(), "%4d:%4d%n", &one.column, &other.column, &length);
    if (length != std::ssize(bare))
        throw InputError(node.where, fmt::format("'{}' is not a range", node.text),
                         fmt::format("write it as {}, and several as a list",
                                     is_shim ? "10:13" : "(10,0):(13,3)"));
    return {{std::min(one.column, other.column), std::min(one.row, other.row)},
            {std::max(one.column, other.column), std::max(one.row, other.row)}};
}

class AreaGroup {
public:
    AreaGroup(const Node& group, const Design& design, const Subjects& subjects,
              Diagnostics& diagnostics)
        : group_(group), design_(design), subjects_(subjects), diagnostics_(diagnostics) {
        for (const char* key : {"exclusive_placement", "exclude_placement", "exclude"})
            is_exclusive_ = is_set(group, key) || is_exclusive_;
        for (const Node& part : group.children) {
            for (const Node& range : each_of(&part)) {
                if (part.key == "tileGroup") add_range(Ground::tiles, range);
                if (part.key == "memGroup" || part.key == "memTileGroup")
                    add_range(Ground::memory_tiles, range);
                if (part.key == "shimGroup") add_range(Ground::shim, range);
            }
        }
    }

    /// The compiler puts everything into a group that spans the device, which asks nothing.
    [[nodiscard]] bool asks_nothing() const {
        return !is_exclusive_ && !ranges_.empty() &&
               std::ranges::all_of(
                   ranges_, [&](const auto& ranges) { return whole_.contains(ranges.first); });
    }

    void add_members(const Node& pattern) {
        const std::vector<Subject> found = subjects_.find(pattern.text, pattern.where);
        // A pattern that fits a kernel fits its ports too, and is not about those.
        const bool has_kernels =
            std::ranges::count(found, Subject::Kind::kernel, &Subject::kind) > 0;
        for (const Subject& subject : found) {
            members_.insert(subject);
            if (has_kernels && ground_of(subject) != Ground::shim &&
                subject.kind != Subject::Kind::kernel &&
                subject.terminal.kind != Terminal::Kind::shared)
                continue;
            if (ground_of(subject) == Ground::none)
                warn_of_unchecked(pattern.where,
                                  fmt::format("the place of the stream port '{}'", pattern.text),
                                  diagnostics_);
            names_[ground_of(subject)].push_back(text(subjects_.name_of(subject), pattern.where));
        }
    }

    [[nodiscard]] std::vector<Node> constraints() {
        for (const char* key :
             {"contain_routing", "exclusive_routing", "exclude_routing", "issoft"}) {
            if (is_set(group_, key))
                warn_of_unchecked(required(group_, key).key_where, fmt::format("'{}'", key),
                                  diagnostics_);
        }
        const Location& where = group_.where;
        std::vector<Node> all;
        for (const auto& [ground, ranges] : ranges_) {
            const std::pair<std::string, Node> area{ground == Ground::tiles ? "tiles" : "columns",
                                                    list(ranges, where)};
            if (!names_[ground].empty())
                all.push_back(map({{"inside", list(names_[ground], where)}, area}, where));
            if (std::vector<Node> others = strangers(ground); is_exclusive_ && !others.empty())
                all.push_back(map({{"outside", list(std::move(others), where)}, area}, where));
        }
        return all;
    }

private:
    void add_range(Ground ground, const Node& range) {
        const Area area = parse_range(range, ground == Ground::shim);
        const Device& device = design_.device;
        const int rows =
            static_cast<int>(ground == Ground::tiles ? device.rows : device.memory_tile_rows);
        const bool has_all_rows =
            ground == Ground::shim || (area.low.row == 0 && area.high.row >= rows - 1);
        if (has_all_rows && area.has_column(0) &&
            area.has_column(static_cast<int>(device.columns) - 1))
            whole_.insert(ground);
        if (ground == Ground::shim && range.text.find('(') != std::string::npos)
            warn_of_unchecked(range.where, "the range of shim channels", diagnostics_);
        if (ground == Ground::memory_tiles && !has_all_rows)
            warn_of_unchecked(range.where, "the row of a memory tile", diagnostics_);
        ranges_[ground].push_back(
            ground == Ground::tiles
                ? list({tile(area.low, range.where), tile(area.high, range.where)}, range.where)
                : tile({area.low.column, area.high.column}, range.where));
    }

    /// All that could lie there and is not in the group. Where the group has kernels, a buffer may
    /// be theirs, so only other kernels count.
    [[nodiscard]] std::vector<Node> strangers(Ground ground) const {
        const bool has_kernels =
            std::ranges::count(members_, Subject::Kind::kernel, &Subject::kind) > 0;
        std::vector<Node> names;
        for (const Subject& subject : subjects_.find("*", group_.where)) {
            if (ground_of(subject) != ground || members_.contains(subject)) continue;
            if (ground != Ground::tiles || !has_kernels || subject.kind == Subject::Kind::kernel)
                names.push_back(text(subjects_.name_of(subject), group_.where));
        }
        return names;
    }

    const Node& group_;
    const Design& design_;
    const Subjects& subjects_;
    Diagnostics& diagnostics_;
    bool is_exclusive_ = false;
    std::map<Ground, std::vector<Node>> ranges_;
    std::set<Ground> whole_;
    std::set<Subject> members_;
    std::map<Ground, std::vector<Node>> names_;
};

}  // namespace

void warn_of_unchecked(const Location& where, const std::string& what, Diagnostics& diagnostics) {
    diagnostics.warn(where, "not_modelled", what + " is not checked",
                     "aiestall does not model it; Vitis still enforces it");
}

std::vector<Node> translate_area_group(const Node& group, const Design& design,
                                       const Subjects& subjects,
                                       const std::function<bool(const Node&)>& is_left_out,
                                       Diagnostics& diagnostics) {
    AreaGroup area(group, design, subjects, diagnostics);
    if (area.asks_nothing()) return {};
    for (const Node& part : group.children) {
        if (part.key != "nodeGroup") continue;
        for (const Node& pattern : each_of(&part)) {
            diagnostics.attempt([&] {
                if (!is_left_out(pattern)) area.add_members(pattern);
            });
        }
    }
    return area.constraints();
}

}  // namespace aiestall
