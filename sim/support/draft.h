#pragma once

#include <span>

#include "models/base/units.h"
#include "sim/support/tree.h"

// For readers that translate another format into a design's tree. What they make keeps the place of
// what it was made from, so that a fault is reported in the user's own file.
namespace aiestall::draft {

[[nodiscard]] inline Node text(std::string value, const Location& where) {
    return {.kind = Node::Kind::scalar, .where = where, .text = std::move(value)};
}
[[nodiscard]] inline Node number(std::int64_t value, const Location& where) {
    return text(std::to_string(value), where);
}
[[nodiscard]] Node hex(std::int64_t value, const Location& where);
[[nodiscard]] inline Node list(std::vector<Node> items, const Location& where) {
    return {.kind = Node::Kind::list, .where = where, .children = std::move(items)};
}
[[nodiscard]] inline Node tile(Tile place, const Location& where) {
    return list({number(place.column, where), number(place.row, where)}, where);
}
[[nodiscard]] Node map(std::vector<std::pair<std::string, Node>> members, const Location& where);

/// Appends a member, and returns it.
Node& add(Node& parent, std::string key, Node value);
/// The map under `key`, which is made if need be.
Node& section(Node& parent, const std::string& key);

// For the other format's JSON, whose keys are exact. Those that return a reference or a value throw
// a located error if it is missing or of the wrong type.
[[nodiscard]] const Node* member(const Node* parent, std::string_view key);
[[nodiscard]] const Node& required(const Node& parent, std::string_view key);
[[nodiscard]] const std::string& text_at(const Node& parent, std::string_view key);
[[nodiscard]] std::int64_t integer(const Node& node);
[[nodiscard]] inline std::int64_t integer_at(const Node& parent, std::string_view key) {
    return integer(required(parent, key));
}
/// Empty if there is no such member.
[[nodiscard]] inline std::string text_or_none(const Node& parent, std::string_view key) {
    return member(&parent, key) != nullptr ? text_at(parent, key) : "";
}
/// The children of a member; none if there is no such member.
[[nodiscard]] inline std::span<const Node> rows_of(const Node* parent, std::string_view key) {
    const Node* table = member(parent, key);
    return table == nullptr ? std::span<const Node>() : table->children;
}
/// The items of a list, or else the node itself.
[[nodiscard]] inline std::span<const Node> each_of(const Node* node) {
    return node == nullptr   ? std::span<const Node>()
           : node->is_list() ? node->children
                             : std::span(node, 1);
}
/// From the members `column` and `row`.
[[nodiscard]] inline Tile tile_at(const Node& parent) {
    return {static_cast<int>(integer_at(parent, "column")),
            static_cast<int>(integer_at(parent, "row"))};
}
/// Repeated keys are all kept.
[[nodiscard]] Node load_json(const std::filesystem::path& path, std::string_view what);

}  // namespace aiestall::draft
