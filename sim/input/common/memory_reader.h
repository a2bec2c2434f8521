#pragma once

#include "models/base/dram.h"
#include "sim/support/scope.h"
#include "sim/support/tree.h"

namespace aiestall {

/// Reads a controller's entry: a bundled memory's name or a file's path, alone or as `memory` in a
/// map whose other keys override the file's. Throws if there is no usable memory.
[[nodiscard]] Memory read_memory(const Node& entry, const Scope& scope, Diagnostics& diagnostics);

/// The same for the command line; each setting is `KEY=VALUE`.
[[nodiscard]] Memory load_memory(const std::string& name,
                                 const std::vector<std::string>& settings = {});

}  // namespace aiestall
