#include "sim/input/common/overlay.h"

#include <algorithm>

#include "sim/support/expression.h"

namespace aiestall {
namespace {

constexpr std::string_view kSettingPrefix = "--set ";

/// Where in a design a map lies, as far as merging needs to know.
struct Level {
    std::string section;
    int depth = 0;  // 0 is the top, 1 a section, 2 an entry of it.

    [[nodiscard]] Level below(const std::string& key) const {
        return {depth == 0 ? fold(key) : section, depth + 1};
    }
    /// Our keywords match in any letter case; the user's names do not.
    [[nodiscard]] bool has_keywords() const {
        return depth == 0 || depth == 2 || section == "hardware" ||
               (depth == 1 && section == "host");
    }
    [[nodiscard]] bool is_replaced_whole() const {
        return depth == 2 && (section == "place" || section == "functions");
    }
};

std::vector<Node>::iterator find_member(Node& map, const std::string& key, const Level& level) {
    return std::ranges::find_if(map.children, [&](const Node& child) {
        return child.key == key || (level.has_keywords() && fold(child.key) == fold(key));
    });
}

void merge_members(Node& map, const Node& overlay, const Level& level);

void merge_member(Node& map, const Node& member, const Level& level) {
    if (member.is_blank) return;
    const auto found = find_member(map, member.key, level);
    const Level below = level.below(member.key);
    // An imported function keeps its ports.
    const bool is_imported =
        found != map.children.end() && found->is_map() && found->find("assumed") != nullptr;
    if (member.is_absent()) {
        // It may name one of the entries that a `for` stands for, so it is kept.
        if (found != map.children.end()) map.children.erase(found);
        map.children.push_back(member);
        map.children.back().kind = Node::Kind::removal;
    } else if (level.depth == 1 && level.section == "place") {
        // It goes last, since one memory may have several names and the last placement may count.
        if (found != map.children.end()) map.children.erase(found);
        map.children.push_back(member);
    } else if (!member.is_map() || (below.is_replaced_whole() && !is_imported)) {
        (found == map.children.end() ? map.children.emplace_back() : *found) = member;
    } else {
        Node& target = found == map.children.end() ? map.children.emplace_back() : *found;
        if (!target.is_map()) {
            target = member;
            target.children.clear();
        }
        merge_members(target, member, below);
    }
}

void merge_members(Node& map, const Node& overlay, const Level& level) {
    for (const Node& member : overlay.children) merge_member(map, member, level);
}

/// The first name of `path`, which may hold dots.
std::string first_name(Node& map, const std::string& path, const Level& level) {
    if (level.depth == 1 && level.section == "place") return path;
    for (std::size_t end = path.size(); end != std::string::npos && end > 0;
         end = path.rfind('.', end - 1)) {
        if (find_member(map, path.substr(0, end), level) != map.children.end()) {
            return path.substr(0, end);
        }
    }
    // A pattern is a name too, up to the part with its last `*`.
    if (const std::size_t star = path.rfind('*'); star != std::string::npos && level.depth == 1)
        return path.substr(0, path.find('.', star));
    // The keys of `fifo_depth` name ports, such as k1.in.
    if (fold(map.key) == "fifo_depth") return path;
    return path.substr(0, path.find('.'));
}

/// The first `=` that is no part of a name in the design.
std::size_t end_of_path(std::string setting, const Node& design) {
    for (const Node& section : design.children) {
        for (const Node& entry : section.children) {
            if (entry.key.find('=') == std::string::npos) continue;
            const std::size_t at = setting.find('.' + entry.key);
            if (at < setting.find('='))
                setting.replace(at + 1, entry.key.size(), entry.key.size(), ' ');
        }
    }
    return setting.find('=');
}

void set_value(Node& parent, const std::string& path, Node value, const Level& level) {
    const Location where{value.where.file, 1, 1};
    const std::string name = first_name(parent, path, level);
    const bool is_last = name.size() == path.size();
    if (name.empty() || path.ends_with('.')) {
        throw InputError(where, "the path has an empty name", "write it as in: params.n=2048");
    }
    Node* child = nullptr;
    if (parent.is_list()) {
        const std::optional<std::int64_t> index = parse_integer(name);
        if (!index || *index < 0 || std::cmp_greater_equal(*index, parent.children.size())) {
            throw InputError(where, fmt::format("the list has no item '{}'", name),
                             fmt::format("its {} are numbered from 0; or set the whole list",
                                         counted(parent.children.size(), "item")));
        }
        child = &parent.children[*index];
        if (is_last) {
            *child = std::move(value);
            return;
        }
    } else if (is_last) {
        value.key = name;
        value.key_where = where;
        return merge_member(parent, value, level);
    } else {
        const auto found = find_member(parent, name, level);
        child = found == parent.children.end() ? &parent.children.emplace_back() : &*found;
    }
    if (!child->is_map() && !child->is_list()) {
        *child = {.kind = Node::Kind::map, .where = where, .key = name, .key_where = where};
    }
    set_value(*child, path.substr(name.size() + 1), std::move(value), level.below(name));
}

}  // namespace

void apply_overlay(Node& design, const Node& overlay) {
    if (!overlay.is_map() && !overlay.is_absent()) {
        throw InputError(overlay.where, "an overlay must be a map",
                         "it has the keys of a design file, such as 'place:'");
    }
    merge_members(design, overlay, {});
}

void merge_entry(Node& entry, const Node& overlay) { merge_members(entry, overlay, {"", 2}); }

void apply_setting(Node& design, const std::string& setting, Diagnostics& diagnostics) {
    const std::size_t equals = end_of_path(setting, design);
    const std::string path(trim(setting.substr(0, equals)));
    const std::string source = std::string(kSettingPrefix) + path;
    if (equals == std::string::npos || trim(setting.substr(equals + 1)).empty()) {
        throw InputError({Location::of_file(source).file, 1, 1}, "the setting has no value",
                         "write PATH=VALUE, as in iterations=100; the value null removes a key");
    }
    Node value = parse_yaml(setting.substr(equals + 1), Location::of_file(source));
    drop_repeated_keys(value, diagnostics);
    set_value(design, path, std::move(value), {});
}

bool is_in_setting(const Location& where) {
    return where.file && where.file->starts_with(kSettingPrefix);
}

}  // namespace aiestall
