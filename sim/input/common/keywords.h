#pragma once

#include <string>
#include <vector>

// The keys of each kind of map in a design file. A test holds the JSON Schema to these lists.
namespace aiestall::keywords {

using List = std::vector<std::string>;

inline const List kDesign{
    "version",     "description", "code",    "graph",           "device",
    "hardware",    "iterations",  "params",  "allocator",       "functions",
    "kernels",     "io",          "nets",    "place",           "shared_buffers",
    "constraints", "reserved",    "partial", "packet_switches", "external_buffers",
    "host"};
inline const List kAllocators{"spread", "packed"};

inline const List kFunction{"description", "params", "require", "ports",     "pointers", "program",
                            "assumed",     "symbol", "code",    "arguments", "branches", "cycles"};
inline const List kPortKinds{"input_buffer",  "output_buffer", "input_rtp",    "output_rtp",
                             "table",         "static",        "input_stream", "output_stream",
                             "input_cascade", "output_cascade"};
inline const List kStreamPort{"kind", "if", "adf"};
inline const List kBufferPort{"kind", "if", "adf", "bytes", "circular", "margin", "depth", "async"};
inline const List kRtpPort{"kind", "if", "bytes", "circular", "sync"};
inline const List kTablePort{"kind", "if", "bytes", "circular"};
inline const List kPointer{"into", "at", "if"};
inline const List kProgramItem{"loop", "as", "do", "every", "schedule", "cycles", "if"};

inline const List kKernel{"function", "tile",     "args",   "repeat",       "stack",
                          "heap",     "system",   "length", "buffer_names", "program",
                          "pointers", "ports",    "like",   "for",          "if",
                          "linked",   "profiled", "idle",   "runtime"};
inline const List kLinked{"listing", "profile", "system", "buffers",
                          "locks",   "streams", "values", "branches"};
inline const List kProfiled{"calls", "bundles", "cycles"};
inline const List kIoKinds{"input_plio", "output_plio", "input_gmio", "output_gmio", "ddr_master"};
inline const List kInputGmio{"kind",       "instance", "column",      "channel", "burst", "memory",
                             "interleave", "address",  "outstanding", "bytes",   "for",   "if"};
inline const List kOutputGmio{"kind",       "instance", "column",      "channel", "burst", "memory",
                              "interleave", "address",  "outstanding", "for",     "if"};
inline const List kDdrMaster{"kind",    "access",      "bytes",    "memory",  "interleave",
                             "address", "outstanding", "start_ns", "pattern", "stride",
                             "span",    "burst",       "bits",     "mhz",     "demand",
                             "for",     "if"};
inline const List kInputPlio{"kind", "instance", "column",       "channel", "bits",
                             "mhz",  "file",     "packet_order", "for",     "if"};
inline const List kOutputPlio{"kind", "instance", "column", "channel", "bits",
                              "mhz",  "stall",    "for",    "if"};
inline const List kBackPressure{"every", "cycles"};
inline const List kSharedBuffer{"memory_tile", "bytes", "dimensions", "type",
                                "depth",       "ports", "for",        "if"};
inline const List kSharedPortKinds{"write", "read"};
inline const List kSharedPort{"kind", "offset", "dims", "repeat", "tiling", "for", "if"};
inline const List kTiling{"buffer_dimension", "tiling_dimension",   "offset",
                          "tile_traversal",   "boundary_dimension", "repetition"};
inline const List kTraversal{"dimension", "stride", "wrap"};
inline const List kExternalBuffer{"bytes",      "dimensions", "type", "ports", "memory",
                                  "interleave", "address",    "for",  "if"};
inline const List kPacketSwitchKinds{"pktsplit", "pktmerge"};
inline const List kPacketSwitch{"kind", "ways", "ids", "for", "if"};
inline const List kHost{"gmio_transfer_ns", "iterations_per_transfer", "waits", "rtp_update_ns"};
inline const List kNet{"from",     "to",     "dma",    "fifo_depth", "route",
                       "channels", "source", "packet", "for",        "if"};
inline const List kRoute{"from", "path"};
inline const List kChannels{"from", "to"};
inline const List kReservation{
    "tile", "memory_tile", "memory_tile_bank", "bank", "offset", "address", "bytes", "for", "if"};
/// In the order of `Rule::Kind`.
inline const List kConstraintKinds{"apart", "together", "inside", "outside",
                                   "at",    "stamped",  "kernel"};
inline const List kConstraint{"apart",   "together",    "inside",  "outside",   "at",
                              "stamped", "kernel",      "halves",  "exclusive", "tiles",
                              "columns", "tile_of",     "channel", "locations", "like",
                              "stall",   "max_percent", "source",  "if"};
inline const List kLocation{"tile", "bank", "memory_tile_bank", "offset", "address"};
inline const List kPlacement{"tile", "bank", "memory_tile_bank", "offset", "address", "at",
                             "for",  "if"};

inline const List kMlirOverlay{
    "version", "description", "device",      "hardware", "params", "allocator", "functions",
    "kernels", "place",       "constraints", "release",  "select", "code",      "find_code",
    "fifos",   "tiles",       "arguments",   "runs",     "order",  "cores",     "mlir_aie"};
/// In the order of `MlirScheme`.
inline const List kMlirAllocators{"mlir_default", "bank_aware", "sequential"};

}  // namespace aiestall::keywords
