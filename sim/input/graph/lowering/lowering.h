#pragma once

#include <map>

#include <functional>
#include "models/base/image.h"
#include "sim/input/graph/design.h"
#include "sim/support/diagnostics.h"

// The steps that turn a Design into an Image, in the order in which they run.
namespace aiestall {

/// The memory behind one port of a kernel.
struct PortMemory {
    BufferSetId set;
    std::vector<RegionId> regions;  ///< What its pointers move in, a half at a time.
    bool has_dma = false;
};

/// How one side takes its turn with a half. Each list has one lock, or one for each half.
struct Handshake {
    LockUse acquire;
    LockUse release;
};

struct SetLocks {
    Handshake writer;
    Handshake reader;
    LockId written;  ///< An RTP's third lock, which says that it has a value.
};

/// What a wrapper does before a kernel's call, and after it.
struct Handshakes {
    std::vector<Step> before;
    std::vector<Step> after;
};

/// What the steps share. A kernel's id in the Image is its index in the Design.
struct Lowering {
    const Design& design;
    Diagnostics& diagnostics;
    Image image;
    std::map<Terminal, LabelId> labels;
    std::map<Terminal, PortMemory> memories;
    std::map<Terminal, StreamPortId> streams;
    std::map<Terminal, RegionId> fifos;  ///< By the receiver that each serves.
    /// Each receiver that a route ends at, and the words that reach it in the run.
    std::map<Terminal, std::pair<Endpoint, Words>> receivers;
    std::vector<BufferId> reservations;  ///< In the design's order.
    std::map<BufferSetId, SetLocks> locks;
    std::map<Terminal, std::vector<LockId>>
        turns;  ///< A shared buffer's port has one for each half.

    LabelId add_label(std::string name, const Location& where) {
        return image.labels.add({std::move(name), where});
    }

    [[nodiscard]] static KernelId kernel_of(Terminal terminal) {
        return {static_cast<std::uint32_t>(terminal.node)};
    }
    [[nodiscard]] static Terminal port_of(KernelId kernel, std::size_t port) {
        return {Terminal::Kind::kernel, kernel.index, static_cast<PortIndex>(port)};
    }
};

/// Functions, kernels and their ports' labels, and a core for each tile in use.
void lower_kernels(Lowering& lowering);
/// Reports those that a core lacks, and each cascade between tiles that none joins.
void lower_stream_ports(Lowering& lowering);
/// Buffers and regions, with the user's requested places. It decides between sharing and DMA.
void lower_memory(Lowering& lowering);
/// Part of `lower_memory`: each core's system memory, with its stacks and statics.
void lower_system_memory(Lowering& lowering, CoreId core, BufferSetId set);
/// A buffer for each net whose `fifo_depth` is too much for the switches.
void lower_dma_fifos(Lowering& lowering);
void lower_reservations(Lowering& lowering);
void lower_constraints(Lowering& lowering);
// These need every buffer's tile.
void lower_locks(Lowering& lowering);
/// Part of `lower_locks`.
void lower_shared_locks(Lowering& lowering, std::size_t node);
/// DMA channels, PLIOs, and the flows between them.
void lower_flows(Lowering& lowering);
/// Part of `lower_flows`: the nets that have a packet id. `end_at` makes the end of a flow.
void lower_packet_flows(Lowering& lowering,
                        const std::function<Endpoint(LabelId, const Net&, bool is_source)>& end_at);
/// The addresses of the ports that use DDR: disjoint and page-aligned, unless they are given.
void lower_ddr_ranges(Lowering& lowering);
/// The tasks of external buffers, and of GMIOs whose transfers cost the host time.
void lower_host_transfers(Lowering& lowering);
/// Reports what the vendor's compiler would refuse.
void check_vendor_limits(Lowering& lowering);
/// Bars the columns that constraints forbid an io, unless that leaves it none.
void steer_open_columns(Image& image);
/// The main programs of the cores, and of the host.
void lower_programs(Lowering& lowering);
/// Parts of `lower_programs`. The first adds a port's ring, and the steps with its locks.
Binding add_handshake(const Lowering& lowering, Terminal terminal, MainProgram& program,
                      Handshakes& steps);
void write_compiled_program(Lowering& lowering, const CompiledMain& main, Core& core);

/// After routing: a connection for each net, with a queue for each of its receivers.
void lower_connections(Lowering& lowering);

/// The DMA channel behind a port of a shared buffer.
[[nodiscard]] Channel shared_buffer_channel(const Lowering& lowering, Terminal terminal);
/// The synchronisation words, the largest stack and all the heaps of a core's kernels.
[[nodiscard]] Bytes system_bytes(const Lowering& lowering, CoreId core);

}  // namespace aiestall
