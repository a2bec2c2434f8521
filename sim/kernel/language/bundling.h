#pragma once

#include "sim/kernel/language/operation.h"

namespace aiestall {

/// The ops that a core issues in one cycle, in the order in which they move pointers.
using Bundle = std::vector<Operation>;

/// Throws a located error if no core of `device` could issue `bundle`.
void check_bundle(const Bundle& bundle, const Device& device);

/// Packs one pass of a loop as a pipelining compiler would (UG1079, "Load and Store with Virtual
/// Resource Annotations"). In the order given, each op takes the earliest bundle with a free slot.
/// Accesses through one pointer, or with one resource, never share a bundle and keep their order.
[[nodiscard]] std::vector<Bundle> schedule(const std::vector<Operation>& ops, const Device& device);

}  // namespace aiestall
