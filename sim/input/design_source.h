#pragma once

#include "sim/support/tree.h"

namespace aiestall {

/// A design as the command line gives it.
struct DesignSource {
    std::string design;  ///< A file, a Vitis build, or the name of a bundled example.
    std::vector<std::string> overlays;
    std::vector<std::string> settings;  ///< Each is `PATH=VALUE`.
    std::vector<std::string> constraint_files;
    std::uint64_t mlir_case = 0;  ///< From 1; 0 if none is chosen.
    std::vector<std::string> code_files;
};

/// The design as one tree, with its overlays, its settings and then its constraint files applied.
/// Throws if one is unreadable.
[[nodiscard]] Node load_design_tree(const DesignSource& source, Diagnostics& diagnostics);

}  // namespace aiestall
