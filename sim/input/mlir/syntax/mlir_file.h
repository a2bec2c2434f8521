#pragma once

#include <filesystem>

#include "sim/input/mlir/syntax/syntax.h"

namespace aiestall::mlir {

/// In the folder of a build: the design, lowered, with its addresses.
inline constexpr const char* kLoweredFile = "input_with_addresses.mlir";

/// An `.mlir` file's text, and the means to write it again with changes.
class MlirFile {
public:
    /// `path` may be a `.prj` folder. If there is a `text`, no file is read.
    explicit MlirFile(const std::filesystem::path& path,
                      const std::optional<std::string>& text = {});

    /// The case between two `// -----` that `number` counts from 1; with 0, the only one. The
    /// result refers to this object's text.
    [[nodiscard]] Blocks parse_case(std::uint64_t number) const;

    /// A stretch of this object's text, which may be empty, and what takes its place.
    using Replacement = std::pair<std::string_view, std::string>;
    /// The file byte for byte, but for these. One that lies inside another is dropped. UTF-16
    /// becomes UTF-8.
    [[nodiscard]] std::string with(std::vector<Replacement> replacements) const;

    [[nodiscard]] const std::string& text() const { return *text_; }
    [[nodiscard]] bool is_of_a_build() const { return path_.filename() == kLoweredFile; }
    [[nodiscard]] const Location& location() const { return location_; }

private:
    std::filesystem::path path_;
    Location location_;
    std::shared_ptr<const std::string> text_;
};

/// Whether `path` is an `.mlir` file, or the folder that mlir-aie's compiler has made of one.
[[nodiscard]] bool is_mlir(const std::filesystem::path& path);
/// The file that such a path, or a bundled example's name, stands for.
[[nodiscard]] std::filesystem::path file_of(const std::filesystem::path& path);

}  // namespace aiestall::mlir
