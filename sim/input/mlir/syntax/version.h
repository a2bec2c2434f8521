#pragma once

#include <optional>

#include "sim/input/mlir/syntax/syntax.h"

namespace aiestall::mlir {

/// What differs between the versions of mlir-aie. The defaults are those of the newest.
struct Version {
    bool aligns_buffers = true;  ///< Since 8 May 2026.
    /// Since 1 June 2026 a memory tile's FIFOs get their room largest first, and spill to the
    /// emptier neighbour.
    bool spills_largest_first = true;
    bool has_lock_operands = true;  ///< Since 13 July a lock's amount is a `%value`.
    bool names_bd_operands = true;  ///< Since 14 July: `offset = 0 len = 64`.
    /// Since 24 July a host transfer that fits no BD is split. Not known if the file gives no sign.
    std::optional<bool> splits_transfers;
    bool has_short_options = true;  ///< `aiecc --get-xclbin`.
    /// Up to mid-August 2026 each FIFO's buffers went before those of the FIFO above it.
    bool puts_last_fifo_first = false;
    /// From before the end of 2025, when shim allocations and sequences were spelt otherwise.
    bool is_early = false;

    /// `date` is written as 20260814.
    [[nodiscard]] static Version of_date(int date);
    /// As far as the spellings in `device` tell.
    [[nodiscard]] static Version of_file(const Blocks& device);
};

}  // namespace aiestall::mlir
