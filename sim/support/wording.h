#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "models/base/units.h"

// Small pieces of the messages that every layer writes.
namespace aiestall {

/// Keywords are compared in this form: lower case, with `_` for `-`.
[[nodiscard]] std::string fold(std::string_view text);
[[nodiscard]] std::string_view trim(std::string_view text);

/// "a, b and c". Past `most` items the rest are counted.
[[nodiscard]] std::string join(const std::vector<std::string>& items,
                               std::string_view last = " and ", std::size_t most = 16);
/// "did you mean 'x'?" if one of `known` is close to `wrong`; otherwise a list of them.
[[nodiscard]] std::string suggest(std::string_view wrong, const std::vector<std::string>& known,
                                  std::string_view plural_noun);
/// The one of `known` that `wrong` is most likely a slip for; empty if none is close.
[[nodiscard]] std::string nearest(std::string_view wrong, const std::vector<std::string>& known);

/// Whether `name` fits `pattern`, in which `*` stands for any text.
[[nodiscard]] bool matches(std::string_view pattern, std::string_view name);

/// `text` in quotes, as one word for a shell.
[[nodiscard]] std::string shell_word(std::string_view text);
/// `--set 'a=1' --set 'b=2'`.
[[nodiscard]] std::string command_line_of(const std::vector<std::string>& settings);

/// "12,345".
[[nodiscard]] std::string grouped(std::uint64_t number);
/// "1 lock", "2 locks".
[[nodiscard]] std::string counted(std::uint64_t number, std::string_view noun);
/// "[24, 0]", as a design file has it.
[[nodiscard]] std::string tile_value(Tile tile);
/// As the user's file names it, such as "aie.tile(24, 1)"; the tile has a notation.
[[nodiscard]] std::string written_tile(Tile tile);
/// Whichever of those two the user writes.
[[nodiscard]] std::string tile_text(Tile tile);
/// "tile [24, 0]", "memory tile [3, 0]", or "the shim in column 3".
[[nodiscard]] std::string tile_phrase(Tile tile);
/// "[24, 0] or [24, 1]".
[[nodiscard]] std::string either_tile(const std::vector<Tile>& tiles);

}  // namespace aiestall
