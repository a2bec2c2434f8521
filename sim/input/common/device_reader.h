#pragma once

#include "sim/input/common/values.h"

namespace aiestall {

/// Reads the device that `name` gives, a bundled one or a file, with `overrides` (a design's
/// `hardware`, if any) laid over it. Its whole numbers go into `constants` as `device.KEY`.
/// Its controllers get their memories only `with_memories`. Throws if there is no usable device.
[[nodiscard]] Device read_device(const Node& name, const Node* overrides, bool with_memories,
                                 const Scope& scope, Scope& constants, Diagnostics& diagnostics);

/// A bundled device, or a device file, as it stands.
[[nodiscard]] Device load_device(const std::string& name);

[[nodiscard]] std::vector<std::string> device_keys();

/// Reports a `version` that this program does not read.
void check_version(const Node& root, const Scope& scope);

}  // namespace aiestall
