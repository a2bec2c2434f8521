#pragma once

#include <span>

#include "models/base/device.h"
#include "sim/support/scope.h"
#include "sim/support/tree.h"

// Readers of single values. Each replaces `$(...)` first, and throws a located error.
namespace aiestall {

struct Range {
    std::int64_t least = 0;
    std::int64_t most = 0;
};

[[nodiscard]] std::string read_text(const Node& node, const Scope& scope);
[[nodiscard]] std::int64_t read_integer(const Node& node, const Scope& scope, Range range);
/// A parameter's value: any integer, or the name of an element type.
[[nodiscard]] std::int64_t read_parameter(const Node& node, const Scope& scope);
[[nodiscard]] bool read_flag(const Node& node, const Scope& scope);
[[nodiscard]] Frequency read_megahertz(const Node& node, const Scope& scope);
/// The position in `choices` of the word, in any letter case.
[[nodiscard]] std::size_t read_choice(const Node& node, const Scope& scope,
                                      const std::vector<std::string>& choices);
/// `[column, row]`, which may lie anywhere.
[[nodiscard]] Tile read_coordinates(const Node& node, const Scope& scope);
/// `[column, row]` of a compute tile of `device`, in the numbers of the user's file.
[[nodiscard]] Tile read_tile(const Node& node, const Scope& scope, const Device& device);
/// Whether a map's `if` keeps it.
[[nodiscard]] bool is_kept(const Node& node, const Scope& scope);

/// The members of a map, or the items of a list; none if `node` is absent.
[[nodiscard]] std::span<const Node> members_of(const Node* node);
[[nodiscard]] std::span<const Node> items_of(const Node* node);

/// The key of a member, which expressions or ops will have to spell.
[[nodiscard]] std::string read_identifier_key(const Node& member, const Scope& scope);

/// Where the characters of a scalar start: after its quote, if it has one.
[[nodiscard]] Location text_start(const Node& node);
/// Throws if `word` is one that only an overlay for MLIR has.
void refuse_if_for_mlir(const std::string& word, const Location& where);

}  // namespace aiestall
