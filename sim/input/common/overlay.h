#pragma once

#include "sim/support/tree.h"

namespace aiestall {

/// Lays `overlay` over a design's tree. Maps merge key by key; lists, scalars and each entry of
/// `place` and `functions` are replaced whole; `null` removes a key, and a key with nothing
/// after it changes nothing.
void apply_overlay(Node& design, const Node& overlay);

/// Merges one entry of `kernels`, `io` or `nets` in the same way.
void merge_entry(Node& entry, const Node& overlay);

/// Applies `PATH=VALUE`, whose value is YAML. Where names hold dots the longest existing name wins,
/// and under `place` the whole rest of the path is the name.
void apply_setting(Node& design, const std::string& setting, Diagnostics& diagnostics);

/// Whether `where` lies in a `--set` and not in a file.
[[nodiscard]] bool is_in_setting(const Location& where);

}  // namespace aiestall
