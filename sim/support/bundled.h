#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "models/base/location.h"

namespace aiestall {

/// The kinds of file that come with the program. They lie in share/aiestall, beside the program or
/// beside its folder.
enum class BundledKind : std::uint8_t { devices, memories, functions, examples, lessons, mlir };

/// For a program that links the simulator, and so lies elsewhere: where share/aiestall is.
void set_data_folder(const std::filesystem::path& folder);
[[nodiscard]] std::filesystem::path bundled_folder(BundledKind kind);

/// In alphabetical order. Only those of MLIR designs have their extension.
[[nodiscard]] std::vector<std::string> bundled_names(BundledKind kind);
/// Letter case does not matter.
[[nodiscard]] std::optional<std::filesystem::path> find_bundled(BundledKind kind,
                                                                const std::string& name);

/// A bundled device or memory, or else a path that was written at `where`. Throws if it is neither.
[[nodiscard]] std::filesystem::path locate(BundledKind kind, const std::string& name,
                                           const Location& where);

/// The bundled examples' file of code that is called `name`, unless `own`, the user's, exists.
[[nodiscard]] std::filesystem::path own_or_bundled_code(const std::filesystem::path& own,
                                                        const std::string& name);

/// Whether `path` is one that `find_bundled` gives.
[[nodiscard]] bool is_bundled(const std::filesystem::path& path);

}  // namespace aiestall
