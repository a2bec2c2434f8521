#pragma once

#include "sim/design/design.h"
#include "sim/formats/tree.h"

namespace aiestall {

/// A design as the command line gives it.
struct DesignSource {
    std::string design;  ///< A file, or the name of a bundled example.
    std::vector<std::string> overlays;
    std::vector<std::string> settings;  ///< Each is `PATH=VALUE`.
};

/// The design's file with its overlays and then its settings applied. Throws if one is unreadable.
[[nodiscard]] Node load_design_tree(const DesignSource& source, Diagnostics& diagnostics);

/// Throws with all of `diagnostics` if any is an error; warnings stay there.
[[nodiscard]] Design read_design(const Node& root, Diagnostics& diagnostics);

}  // namespace aiestall
