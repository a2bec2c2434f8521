#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "models/base/location.h"
#include "sim/design/limits.h"

namespace aiestall {

/// A file's bytes. If it cannot be read, the error is at `named_at`, the place that names the file.
[[nodiscard]] std::string read_file(const std::filesystem::path& path, const Location& named_at,
                                    std::size_t most_bytes);

/// A file's text as UTF-8, with no byte-order mark and `\n` ending its lines. If it cannot be read,
/// the error is at `named_at`, the place that names the file.
[[nodiscard]] std::string read_text_file(const std::filesystem::path& path,
                                         const Location& named_at = {},
                                         std::size_t most_bytes = limits::kTextBytes);

[[nodiscard]] bool is_utf8(std::string_view text);

/// The position of the `"` that closes the one at `at`, past any that a backslash escapes. If the
/// line has none, that of its `\n`, or the size of the text.
[[nodiscard]] std::size_t end_of_quoted(std::string_view text, std::size_t at);

/// A path that the user wrote at `where`: it is relative to the file that holds it.
[[nodiscard]] std::filesystem::path beside(const Location& where, const std::string& path);

}  // namespace aiestall
