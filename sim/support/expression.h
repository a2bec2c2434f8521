#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "sim/support/scope.h"

namespace aiestall {

/// Replaces each `$(...)` in `text` with its value: C's integer operators without `?:`, on 64 bits.
/// `where` is the place of the text's first character; faults are located errors.
[[nodiscard]] std::string substitute(std::string_view text, const Scope& scope,
                                     const Location& where);

/// A whole number in decimal, hexadecimal or binary. `1_000`, `64.0` and `1e6` are whole too.
[[nodiscard]] std::optional<std::int64_t> parse_integer(std::string_view text);
/// A finite number.
[[nodiscard]] std::optional<double> parse_real(std::string_view text);

/// Letters, digits and `_`, not starting with a digit.
[[nodiscard]] bool is_identifier(std::string_view text);

/// The place `offset` characters further along the line.
[[nodiscard]] Location shifted(Location where, std::size_t offset);

}  // namespace aiestall
