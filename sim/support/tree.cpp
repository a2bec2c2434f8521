#include "sim/support/tree.h"

#include <unordered_map>

#include "sim/support/text_file.h"

namespace aiestall {

const Node* Node::find(std::string_view keyword) const {
    for (const Node& child : children) {
        if (child.key.size() == keyword.size() && fold(child.key) == keyword) {
            child.was_looked_up = true;
            return child.is_absent() ? nullptr : &child;
        }
    }
    return nullptr;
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
    const std::string text = read_text_file(path, named_at);
    const bool is_json = has_extension(path, ".json") ||
                         (text.size() > limits::kYamlBytes && trim(text).starts_with('{'));
    Node tree = (is_json ? parse_json : parse_yaml)(text, Location::of_file(path.string()));
    drop_repeated_keys(tree, diagnostics);
    return tree;
}

}  // namespace aiestall
