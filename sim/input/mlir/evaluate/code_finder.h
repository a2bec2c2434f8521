#pragma once

#include "sim/input/code/code_file.h"
#include "sim/input/mlir/lower/image_builder.h"
#include "sim/kernel/assembly/core_view.h"

namespace aiestall::mlir {

/// The ELFs that a build has left for the design in `file`, by the name of their core, such as
/// `core_0_2`: in its folder and one level down. Only a build's own lowered file has any.
[[nodiscard]] std::multimap<std::string, std::filesystem::path> elfs_beside(
    const std::filesystem::path& file);

/// Finds the compiled code of a design's cores and functions. The files of `--code` go first, then
/// the core's own ELF, and then the objects that `link_with` names.
class CodeFinder {
public:
    /// `device` is the name of the `aie.device` that is read. With `searches`, files beside the
    /// design count too.
    CodeFinder(ImageBuilder& builder, const Location& design, std::string_view device,
               GivenCode given, bool searches);

    struct CoreCode {
        CodePointer code;
        bool is_of_this_build =
            false;  ///< It lay beside the design, so their addresses must agree.
    };
    /// The code that has the core's own loop, if any does.
    [[nodiscard]] const CoreCode& of_core(Tile tile);
    /// `call` is for errors. None if no file has the function, and none should.
    [[nodiscard]] CodePointer of_function(const std::string& symbol, const Op& declaration,
                                          Tile tile, const Op& call);

    [[nodiscard]] const GivenCode& given() const { return given_; }

    /// Throws the error for a core's ELF that does not belong to the design.
    [[noreturn]] void refuse_as_stale(Tile tile, const Location& where,
                                      const std::string& difference);

private:
    [[nodiscard]] CodePointer load_found(const std::filesystem::path& path);
    [[nodiscard]] std::vector<std::string> linked_files(const Op& declaration, Tile tile) const;
    void check_addresses(Tile tile, const assembly::Code& code);

    ImageBuilder& builder_;
    std::filesystem::path folder_;
    std::string device_;
    GivenCode given_;
    bool searches_;
    std::multimap<std::string, std::filesystem::path> elfs_;
    std::map<Tile, CoreCode> cores_;
    std::map<std::filesystem::path, CodePointer> found_;
};

}  // namespace aiestall::mlir
