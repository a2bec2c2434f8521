#pragma once

#include <filesystem>

#include "models/base/image.h"
#include "sim/input/mlir/syntax/syntax.h"

namespace aiestall::mlir {

/// In the folder of a build: the design, lowered, with its addresses.
inline constexpr const char* kLoweredFile = "input_with_addresses.mlir";

/// An `.mlir` file's text, and the means to write it again with other addresses.
class MlirFile {
public:
    /// `path` may be a `.prj` folder.
    explicit MlirFile(const std::filesystem::path& path);

    /// The case between two `// -----` that `number` counts from 1; with 0, the only one. The
    /// result refers to this object's text.
    [[nodiscard]] Blocks parse_case(std::uint64_t number) const;

    /// `op`, from that result, declares `buffer`.
    void note_buffer(BufferId buffer, const Op& op);
    /// The file byte for byte, but with the `address` and `mem_bank` that those buffers have in
    /// `image`. UTF-16 becomes UTF-8.
    [[nodiscard]] std::string with_addresses(const Image& image) const;

    [[nodiscard]] bool is_of_a_build() const { return path_.filename() == kLoweredFile; }
    [[nodiscard]] const Location& location() const { return location_; }

private:
    /// A stretch of the text.
    struct Span {
        std::size_t start = 0;
        std::size_t size = 0;
    };
    struct Declaration {
        BufferId buffer;
        std::optional<Span> address;
        std::optional<Span> bank;
        std::size_t insertion = 0;  ///< Just inside its attributes, or where they would stand.
        bool has_braces = false;
        bool has_attributes = false;
    };

    [[nodiscard]] Span span_of(std::string_view part) const {
        return {static_cast<std::size_t>(part.data() - text_->data()), part.size()};
    }

    std::filesystem::path path_;
    Location location_;
    std::shared_ptr<const std::string> text_;
    std::vector<Declaration> declarations_;
};

/// Whether `path` is an `.mlir` file, or the folder that mlir-aie's compiler has made of one.
[[nodiscard]] bool is_mlir(const std::filesystem::path& path);
/// The file that such a path, or a bundled example's name, stands for.
[[nodiscard]] std::filesystem::path file_of(const std::filesystem::path& path);

}  // namespace aiestall::mlir
