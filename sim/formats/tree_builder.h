#pragma once

#include <optional>

#include "sim/formats/tree.h"

namespace aiestall {

/// Assembles a tree from a parser's events. Inside a map, values alternate between key and value.
class TreeBuilder {
public:
    void open(Node::Kind kind, const Location& where);
    /// These return the finished node, which stays in place until the next call.
    const Node& close();
    const Node& add(Node node);

    [[nodiscard]] Node take() { return std::move(root_); }

private:
    struct Level {
        Node node;
        std::optional<Node> key;
    };

    std::vector<Level> open_;
    Node root_;
    std::size_t values_ = 0;
};

/// Throws if the entries in brackets alone are too many values. That takes a tenth of the time, or
/// less, that a parser needs to reach the limit.
void refuse_many_values(std::string_view text, Location where);

/// `file` is the location of the whole text. Text that is not JSON gives nothing.
[[nodiscard]] std::optional<Node> try_parse_json(const std::string& text, const Location& file);
[[nodiscard]] Node parse_yaml(const std::string& text, const Location& file);

}  // namespace aiestall
