#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>
#include "models/base/location.h"

// What the assembly languages of all compilers have in common.
namespace aiestall::assembly {

/// Visits each line of a listing that is not empty, trimmed. Throws at one that is past a limit.
void for_each_line(std::string_view text, const Location& file,
                   const std::function<void(std::string_view, const Location&)>& visit);

/// The trimmed parts between each `separator` that stands outside brackets and quotes. Empty text
/// has none.
[[nodiscard]] std::vector<std::string_view> split_outside_brackets(std::string_view text,
                                                                   char separator);

/// The text up to the first blank, and the rest, trimmed.
[[nodiscard]] std::pair<std::string_view, std::string_view> first_word(std::string_view text);

/// A bundle as the listings of aiestall show it: single blanks, and no empty slots.
[[nodiscard]] std::string tidy_bundle(std::string_view text);

}  // namespace aiestall::assembly
