#pragma once

#include <fmt/format.h>

#include <cstdio>

#include "models/base/device.h"
#include "sim/support/diagnostics.h"
#include "sim/support/expression.h"
#include "sim/support/tree.h"

namespace aiestall {

/// The members of a request's JSON object, each of one type. Anything else is an InputError.
class LiveRequest {
public:
    explicit LiveRequest(const std::string& body)
        : root_(parse_json(body, Location::of_file("request"))) {
        if (!root_.is_map()) throw InputError(root_.where, "a request must be an object", kHint);
    }

    [[nodiscard]] std::string text(const char* key) const { return text_of(member(key)); }
    [[nodiscard]] std::uint32_t number(const char* key) const {
        const Node& node = member(key);
        const std::int64_t value = node.quoted ? -1 : parse_integer(text_of(node)).value_or(-1);
        if (value < 0 || value > INT32_MAX)
            throw InputError(node.where, fmt::format("'{}' must be a whole number from 0", key),
                             kHint);
        return static_cast<std::uint32_t>(value);
    }
    [[nodiscard]] Tile tile(const char* key, const Device& device) const {
        return tile_of(member(key), device);
    }
    [[nodiscard]] std::vector<Tile> tiles(const char* key, const Device& device) const {
        constexpr std::size_t kMostTiles = 32;
        const Node& list = member(key);
        if (!list.is_list() || list.children.size() > kMostTiles)
            throw InputError(
                list.where, fmt::format("'{}' must list at most {} tiles", key, kMostTiles), kHint);
        std::vector<Tile> all;
        for (const Node& item : list.children) all.push_back(tile_of(item, device));
        return all;
    }
    /// Call when all that it may have has been asked for, and before anything is done.
    void refuse_the_rest() const {
        for (const Node& child : root_.children) {
            if (!child.was_looked_up)
                throw InputError(child.key_where,
                                 fmt::format("this request takes no '{}'", child.key), kHint);
        }
    }

private:
    static constexpr const char* kHint = "see docs/live.md";

    [[nodiscard]] const Node& member(const char* key) const {
        const Node* node = root_.find(key);
        if (node == nullptr)
            throw InputError(root_.where, fmt::format("the request has no '{}'", key), kHint);
        return *node;
    }
    static std::string text_of(const Node& node) {
        if (!node.is_scalar()) throw InputError(node.where, "this must be one value", kHint);
        return node.text;
    }
    /// Written as the page's data has it: `[24,0]`, or `M[3,0]`.
    static Tile tile_of(const Node& node, const Device& device) {
        const bool is_memory = text_of(node).starts_with('M');
        int column = -1;
        int row = -1;
        if (std::sscanf(node.text.c_str() + (is_memory ? 1 : 0), "[%4d,%4d]", &column, &row) != 2 ||
            column < 0 || std::cmp_greater_equal(column, device.columns) || row < 0 ||
            std::cmp_greater_equal(row, is_memory ? device.memory_tile_rows : device.rows))
            throw InputError(node.where, fmt::format("the device has no tile '{}'", node.text),
                             kHint);
        return device.tile_at(
            column,
            device.level_of({column, row, is_memory ? Tile::Kind::memory : Tile::Kind::compute}));
    }

    Node root_;
};

}  // namespace aiestall
