#pragma once

#include "sim/input/common/entries.h"
#include "sim/input/common/fields.h"
#include "sim/input/graph/design.h"

namespace aiestall {

// These fill in the rest of an io whose name and direction are known.
void read_gmio(const Entry& entry, const Device& device, IoNode& io, Diagnostics& diagnostics);
void read_ddr_master(const Entry& entry, const Device& device, IoNode& io,
                     Diagnostics& diagnostics);

/// What the ports of an external buffer have in common.
[[nodiscard]] IoNode read_external_port(Fields& fields, const Entry& entry, const Device& device,
                                        Diagnostics& diagnostics);

/// Of a PLIO or a GMIO. It goes with its column, so it is dropped when an overlay changes only
/// that.
[[nodiscard]] std::optional<unsigned> read_shim_channel(Fields& fields, const Entry& entry);

}  // namespace aiestall
