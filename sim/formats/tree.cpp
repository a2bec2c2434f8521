#include "sim/formats/tree.h"

#include <unordered_map>

#include "sim/formats/text_file.h"
#include "sim/formats/tree_builder.h"

namespace aiestall {

const Node* Node::find(std::string_view keyword) const {
    for (const Node& child : children) {
        if (child.key.size() == keyword.size() && fold(child.key) == keyword) {
            return child.is_absent() ? nullptr : &child;
        }
    }
    return nullptr;
}

Node parse_tree(const std::string& text, const std::string& file) {
    const Location whole = Location::of_file(file);
    refuse_many_values(text, whole);
    // JSON is YAML, but generated designs are large, and yaml-cpp is slow.
    if (trim(text).starts_with('{')) {
        if (std::optional<Node> tree = try_parse_json(text, whole)) return std::move(*tree);
    }
    return parse_yaml(text, whole);
}

void drop_repeated_keys(Node& node, Diagnostics& diagnostics) {
    std::unordered_map<std::string, int> lines;
    if (node.is_map()) {
        std::erase_if(node.children, [&](const Node& child) {
            const auto [first, is_new] = lines.try_emplace(child.key, child.key_where.line);
            if (is_new) return false;
            diagnostics.error(child.key_where, fmt::format("the key '{}' is repeated", child.key),
                              fmt::format("it is first given on line {}; keep one", first->second));
            return true;
        });
    }
    for (Node& child : node.children) drop_repeated_keys(child, diagnostics);
}

Node load_tree(const std::filesystem::path& path, const Location& named_at,
               Diagnostics& diagnostics) {
    Node tree = parse_tree(read_text_file(path, named_at), path.string());
    drop_repeated_keys(tree, diagnostics);
    return tree;
}

}  // namespace aiestall
