#pragma once

#include <optional>

#include "sim/support/tree.h"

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

}  // namespace aiestall
