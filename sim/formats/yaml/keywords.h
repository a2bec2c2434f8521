#pragma once

#include <string>
#include <vector>

// The keys of each kind of map in a design file. A test holds the JSON Schema to these lists.
namespace aiestall::keywords {

using List = std::vector<std::string>;

inline const List kDesign{"version",    "description", "graph",     "device",        "hardware",
                          "iterations", "params",      "allocator", "functions",     "kernels",
                          "io",         "nets",        "place",     "shared_buffers"};
inline const List kAllocators{"spread", "packed"};

inline const List kFunction{"description", "params", "require", "ports", "pointers", "program"};
inline const List kPortKinds{"input_buffer",  "output_buffer", "input_rtp",    "output_rtp",
                             "table",         "static",        "input_stream", "output_stream",
                             "input_cascade", "output_cascade"};
inline const List kStreamPort{"kind", "if"};
inline const List kBufferPort{"kind", "if", "bytes", "circular", "margin", "depth", "async"};
inline const List kRtpPort{"kind", "if", "bytes", "circular", "sync"};
inline const List kTablePort{"kind", "if", "bytes", "circular"};
inline const List kPointer{"into", "at", "if"};
inline const List kProgramItem{"loop", "as", "do", "every", "schedule", "cycles", "if"};

inline const List kKernel{"function", "tile", "args", "repeat", "stack", "heap", "for", "if"};
inline const List kIoKinds{"input_plio", "output_plio", "input_gmio", "output_gmio", "ddr_master"};
inline const List kInputGmio{"kind",    "column",      "burst", "memory", "interleave",
                             "address", "outstanding", "bytes", "for",    "if"};
inline const List kOutputGmio{"kind",    "column",      "burst", "memory", "interleave",
                              "address", "outstanding", "for",   "if"};
inline const List kDdrMaster{"kind",    "access",      "bytes",    "memory",  "interleave",
                             "address", "outstanding", "start_ns", "pattern", "stride",
                             "span",    "burst",       "bits",     "mhz",     "demand",
                             "for",     "if"};
inline const List kInputPlio{"kind", "column", "bits", "mhz", "file", "for", "if"};
inline const List kOutputPlio{"kind", "column", "bits", "mhz", "for", "if"};
inline const List kSharedBuffer{"memory_tile", "bytes", "depth", "ports", "for", "if"};
inline const List kSharedPortKinds{"write", "read"};
inline const List kSharedPort{"kind", "offset", "dims", "repeat", "for", "if"};
inline const List kNet{"from", "to", "dma", "fifo_depth", "for", "if"};
inline const List kLocation{"tile", "bank", "address"};
inline const List kPlacement{"tile", "bank", "address", "at", "for", "if"};

/// Keys and kinds that the format reserves, and that are refused as not supported yet.
inline const List kReserved{"constraints",  "release",    "like",
                            "mlir_default", "bank_aware", "sequential"};

}  // namespace aiestall::keywords
