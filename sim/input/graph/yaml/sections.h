#pragma once

#include "sim/input/common/entries.h"
#include "sim/input/common/fields.h"
#include "sim/input/common/values.h"
#include "sim/input/graph/design.h"
#include "sim/input/graph/listings/linked_kernel.h"
#include "sim/input/graph/yaml/terminals.h"

// A reader for each section of a design file. Each adds the good entries to the design and reports
// the others; those that read nodes return the names of the bad ones.
namespace aiestall {

inline constexpr Range kPacketIds{0, kPacketIdCount - 1};

struct Reading {
    const Node& root;
    const Scope& scope;
    Design& design;
    Diagnostics& diagnostics;
};

/// `linked` gets those that have a listing.
std::vector<std::string> read_kernels(const Reading& reading, std::vector<LinkedKernel>& linked);
/// Holds their accesses against their ports, once it is known how often each is called.
void check_programs(const Design& design, Diagnostics& diagnostics);
std::vector<std::string> read_io(const Reading& reading);
std::vector<std::string> read_shared_buffers(const Reading& reading);
std::vector<std::string> read_external_buffers(const Reading& reading);
void read_host(const Reading& reading);
void read_reservations(const Reading& reading);
void read_constraints(const Reading& reading);
void read_nets(const Reading& reading, const Terminals& terminals);
void read_placements(const Reading& reading, const Terminals& terminals);

}  // namespace aiestall
