#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "sim/support/diagnostics.h"

namespace aiestall {

/// A YAML or JSON value that knows where it was written.
struct Node {
    enum class Kind : std::uint8_t {
        null,
        scalar,
        list,
        map,
        removal,  ///< An overlay's `null` for a key that was not there to remove.
    };

    Kind kind = Kind::null;
    Location where;
    std::string text;
    bool quoted = false;
    bool is_blank = false;  ///< A null that is just nothing after its key, and no written `null`.
    mutable bool was_looked_up = false;  ///< By `find`, which is how a reader uses a key.
    std::vector<Node> children;          ///< In the order written; a map's keys may repeat.

    // As a member of a map.
    std::string key;
    Location key_where;

    [[nodiscard]] bool is_map() const { return kind == Kind::map; }
    [[nodiscard]] bool is_list() const { return kind == Kind::list; }
    [[nodiscard]] bool is_scalar() const { return kind == Kind::scalar; }
    [[nodiscard]] bool is_absent() const { return kind == Kind::null || kind == Kind::removal; }
    /// The member whose key, in any letter case, is `keyword`; none if it is absent.
    [[nodiscard]] const Node* find(std::string_view keyword) const;
};

// `file` names the text in errors.
[[nodiscard]] Node parse_json(const std::string& text, const Location& file);
[[nodiscard]] Node parse_yaml(const std::string& text, const Location& file);

/// Reads a file of ours, whose maps must not repeat a key. A repeat is reported and dropped.
[[nodiscard]] Node load_tree(const std::filesystem::path& path, const Location& named_at,
                             Diagnostics& diagnostics);
void drop_repeated_keys(Node& node, Diagnostics& diagnostics);

}  // namespace aiestall
