#pragma once

#include <filesystem>
#include <memory>

#include "sim/kernel/assembly/code.h"
#include "sim/support/diagnostics.h"
#include "sim/support/scope.h"
#include "sim/support/tree.h"

namespace aiestall {

using CodePointer = std::shared_ptr<const assembly::Code>;

/// An ELF, an object or a listing, for a device of the generation `wanted` or for any. A file whose
/// bytes have been read before is not decoded again. If it cannot be opened, the error is at
/// `named_at`.
[[nodiscard]] CodePointer load_code(const std::filesystem::path& path, const Location& named_at,
                                    std::optional<assembly::Isa> wanted);
/// The same for a path that `node` gives.
[[nodiscard]] CodePointer load_code(const Node& node, const Scope& scope, const Device& device);

/// The files of `--code`, which a design has under `code`.
class GivenCode {
public:
    GivenCode() = default;
    GivenCode(const Node* section, const Scope& scope, const Device& device);

    /// The files that have the function, or none.
    [[nodiscard]] std::vector<CodePointer> with(std::string_view function) const;
    /// The one of `files`, which is then in use. Several are an error at `where`.
    [[nodiscard]] CodePointer choose(const std::vector<CodePointer>& files,
                                     std::string_view function, const Location& where);
    /// An error for each file of which nothing was used. `wanted` are the design's functions.
    void report_unused(const std::vector<std::string>& wanted, Diagnostics& diagnostics) const;

private:
    std::vector<CodePointer> files_;
    std::vector<CodePointer> unused_;
};

/// Adds the files of `--code` to a design's or an overlay's `code`.
void add_code_files(Node& root, const std::vector<std::string>& paths);

}  // namespace aiestall
