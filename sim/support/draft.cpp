#include "sim/support/draft.h"

#include <algorithm>

#include "sim/support/expression.h"
#include "sim/support/text_file.h"

namespace aiestall::draft {
namespace {

constexpr const char* kForeignHint = "is the file whole, and as Vitis wrote it?";

}  // namespace

Node hex(std::int64_t value, const Location& where) {
    return text(value < 0 ? std::to_string(value) : fmt::format("{:#x}", value), where);
}

Node map(std::vector<std::pair<std::string, Node>> members, const Location& where) {
    Node result{.kind = Node::Kind::map, .where = where};
    for (auto& entry : members) add(result, std::move(entry.first), std::move(entry.second));
    return result;
}

Node& add(Node& parent, std::string key, Node value) {
    value.key = std::move(key);
    value.key_where = value.where;
    return parent.children.emplace_back(std::move(value));
}

Node& section(Node& parent, const std::string& key) {
    const auto found = std::ranges::find(parent.children, key, &Node::key);
    return found != parent.children.end() ? *found : add(parent, key, map({}, parent.where));
}

const Node* member(const Node* parent, std::string_view key) {
    if (parent == nullptr || !parent->is_map()) return nullptr;
    const auto found = std::ranges::find(parent->children, key, &Node::key);
    return found == parent->children.end() || found->is_absent() ? nullptr : &*found;
}

const Node& required(const Node& parent, std::string_view key) {
    if (const Node* found = member(&parent, key)) return *found;
    throw InputError(parent.where, fmt::format("'{}' is missing here", key), kForeignHint);
}

const std::string& text_at(const Node& parent, std::string_view key) {
    const Node& node = required(parent, key);
    if (!node.is_scalar())
        throw InputError(node.where, fmt::format("'{}' must be text", key), kForeignHint);
    return node.text;
}

std::int64_t integer(const Node& node) {
    const std::optional<std::int64_t> value = parse_integer(trim(node.text));
    if (value && *value >= INT32_MIN && *value <= INT32_MAX) return *value;
    throw InputError(node.where,
                     fmt::format("expected a whole number here{}",
                                 node.key.empty() ? "" : ", for '" + node.key + "'"),
                     kForeignHint);
}

Node load_json(const std::filesystem::path& path, std::string_view what) {
    Node root = parse_json(read_text_file(path), Location::of_file(path.string()));
    if (!root.is_map())
        throw InputError(root.where, fmt::format("this is not {}", what), kForeignHint);
    return root;
}

}  // namespace aiestall::draft
