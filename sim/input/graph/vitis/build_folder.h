#pragma once

#include <filesystem>
#include <optional>

#include "sim/support/tree.h"

namespace aiestall {

/// A Vitis build, as a design's tree.
struct VitisBuild {
    Node design;
    std::vector<std::filesystem::path> constraint_files;  ///< The user's own, from `Work/temp`.
};

/// Reads a `Work` folder, a folder that holds one, a `compiler_report.json` or a `Map_Report.csv`.
/// `device_is_given` spares a map report the note that its device is assumed. Those of `code_files`
/// that are named as a core's listing, such as `24_0.lst`, are used for that core and removed.
[[nodiscard]] VitisBuild read_vitis_build(const std::filesystem::path& path, bool device_is_given,
                                          std::vector<std::string>& code_files,
                                          Diagnostics& diagnostics);

/// Whether `root`, a file's whole tree, is a compiler report and not a design of ours.
[[nodiscard]] bool is_compiler_report(const Node& root);

/// Whether it is a `Work` folder or has one, finished or not.
[[nodiscard]] bool holds_a_build(const std::filesystem::path& folder);

}  // namespace aiestall
