#pragma once

#include "sim/support/tree.h"

// Other files of a `Work` folder, brought into the shape of a compiler report.
namespace aiestall {

/// Vitis 2021.1 writes no compiler report. `mapped` is its `temp/<top>_mapped.json`, `control` its
/// `aie_control_config.json`, and the two others the reports of those names, which may be absent.
[[nodiscard]] Node report_from_mapped_graph(Node mapped, const Node& control,
                                            const Node* lock_allocation, const Node* dma_locks);

/// Adds what only `aie_control_config.json` has: where run-time parameters and shared buffers lie,
/// and the columns and bursts of GMIOs.
void add_control_config(const Node& control, Node& report);

}  // namespace aiestall
