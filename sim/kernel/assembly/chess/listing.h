#pragma once

#include "sim/kernel/assembly/code.h"

// The readers of what Chess, the compiler of Vitis, leaves beside each core's ELF.
namespace aiestall::assembly {

[[nodiscard]] bool is_chess_listing(std::string_view text);

/// A linked `.lst`, of any generation. `wanted` is the device's, if one is chosen. Throws a located
/// error for a listing that is cut, unlinked or for another generation.
[[nodiscard]] Code read_chess_listing(std::string_view text, const Location& file,
                                      std::optional<Isa> wanted);

/// Gives each bundle its line in the user's C++, from the text of a core's `.debug_line` table. A
/// line of the vendor's headers counts for the user's line before it.
void add_source_lines(std::string_view table, Code& code);

}  // namespace aiestall::assembly
