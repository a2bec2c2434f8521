#pragma once

#include <algorithm>
#include <map>
#include <memory>

#include "models/base/constraint.h"
#include "models/base/device.h"
#include "models/base/storage.h"
#include "models/base/streams.h"

#include "sim/input/common/constraint_reader.h"
#include "sim/input/graph/compiled_main.h"
#include "sim/kernel/language/kernel_function.h"

namespace aiestall {

/// The tile of a kernel or a shared buffer that has none yet.
inline constexpr int kOpenColumn = -1;

struct KernelNode {
    std::string name;
    Location where;
    std::shared_ptr<const KernelFunction> function;
    Tile tile;
    std::uint64_t repeat = 1;
    Bytes stack = 0;
    Bytes heap = 0;
    bool is_open = false;  ///< The design leaves its tile to us.
    bool has_given_repeat = false;
    std::optional<double> runtime;  ///< The share of a core that it needs.
    // What an imported kernel knows.
    std::optional<Bytes> system;  ///< All of its core's system memory.
    std::uint64_t length = 0;     ///< The bundles of a call, if a profile has counted them.
    std::map<std::string, std::vector<std::string>> buffer_names;  ///< By port.
    std::optional<ProfiledCalls> profiled;
    bool is_idle = false;  ///< The host does not run its graph.
};

/// A header has five bits for its id.
inline constexpr unsigned kPacketIdCount = 32;

/// The first word of a packet in a PLIO file.
struct PacketHeader {
    int line = 0;
    std::optional<std::uint32_t> word;  ///< None if the file has no whole number there.
    Words packet_words = 0;             ///< With the header.
};

struct IoNode {
    std::string name;
    Location where;
    bool is_input = false;
    std::optional<int> column;
    unsigned bits = 0;
    Frequency clock;
    std::optional<std::vector<BeatRun>> supply;
    std::string instance;  ///< Its name in the graph, where `name` is the logical one.
    IoKind kind = IoKind::plio;
    DdrTraffic ddr;  ///< With a `span` of 0 if that is open.
    std::optional<Location> address_given_at;
    std::optional<unsigned> channel;
    std::vector<unsigned> packet_order;  ///< The ids that an input sends, over and over.
    Location file;                       ///< That of its supply.
    std::vector<PacketHeader> headers;   ///< What that has at its start, and after each TLAST.
    IoPort::BackPressure back_pressure;
    std::vector<Descriptor> transfers;  ///< As a port of an external buffer: one pass over that.
};

/// What `transfers` put on a stream, padding included.
[[nodiscard]] Words words_in(const std::vector<Descriptor>& transfers);

/// One DMA channel of a shared buffer, and the words of a half that it moves.
struct SharedPort {
    std::string name;
    Location where;
    bool reads = false;
    std::vector<Descriptor> transfers;  ///< With no region and no locks.
    bool has_tiling = false;

    [[nodiscard]] Words words() const { return words_in(transfers); }
};

/// A buffer in a memory tile.
struct SharedNode {
    std::string name;
    Location where;
    Tile tile;
    Bytes bytes = 0;
    unsigned depth = 1;
    std::vector<SharedPort> ports;
    bool is_open = false;  ///< The design leaves its tile to us.
};

/// A buffer in DDR. Each of its ports is an io.
struct ExternalNode {
    std::string name;
    Location where;
    std::uint64_t bytes = 0;
    std::vector<std::size_t> ports;
};

/// What the host program does while the graph runs.
struct HostNode {
    Location where;
    std::optional<Cycle> gmio_transfer_cycles;  ///< With none, each GMIO has one endless transfer.
    std::uint64_t iterations_per_transfer = 1;
    bool waits = false;  ///< For all its transfers, before it starts the next ones.
    std::map<Terminal, Cycle> rtp_update_cycles;
};

/// A source and one receiver. Nets with the same source are the branches of a multicast, and those
/// that were written as one have the same name.
struct Net {
    std::string name;
    Location where;
    Terminal from;
    Terminal to;
    bool dma = false;
    Words fifo_depth = 0;
    std::optional<RequestedPlace> fifo_place;  ///< Where its DMA FIFO goes; the tile may be open.
    // How a compiler has wired it.
    std::optional<GivenRoute> route;
    std::optional<unsigned> from_channel;
    std::optional<unsigned> to_channel;
    std::string origin;
    /// Such nets may share a source, as `pktsplit` does, or a receiver, as `pktmerge` does.
    std::optional<unsigned> packet;
};

/// Where the user wants a terminal's memory.
struct Placement {
    Terminal of;
    Location where;
    /// One for all of its buffers, or one for each. With no tile, it is that of its owner.
    std::vector<RequestedPlace> requests;
};

/// Something that a constraint names.
struct Subject {
    using Kind = Named::Kind;

    Kind kind = Kind::memory;
    Terminal terminal;  ///< For a DMA FIFO, its receiver.

    auto operator<=>(const Subject&) const = default;
};

struct ConstraintNode {
    Rule rule;
    std::vector<Subject> subjects;
    std::vector<std::size_t> hosts;  ///< The kernels whose tiles are the last of the rule's areas.
};

/// Memory that is in use by something that is not simulated.
struct Reservation {
    std::string name;
    Bytes bytes = 0;
    RequestedPlace requested;
};

/// The user's graph. Names are resolved, and every port that needs a net has exactly one.
struct Design {
    Device device;
    std::uint64_t iterations = 1;
    bool has_guessed_iterations = false;  ///< It comes from a build that does not tell them.
    Allocator allocator = Allocator::spread;
    std::vector<KernelNode> kernels;
    std::vector<IoNode> ios;
    std::vector<SharedNode> shared_buffers;
    std::vector<ExternalNode> external_buffers;
    HostNode host;
    std::vector<Net> nets;
    std::vector<Placement> placements;
    std::vector<Reservation> reservations;
    std::vector<ConstraintNode> constraints;
    std::map<Tile, std::shared_ptr<const CompiledMain>> compiled_mains;
    std::string graph = "graph";
    /// Whether open kernels that pass a buffer share a core, even if there are cores to spare.
    bool prefers_shared_cores = true;
    bool is_partial = false;  ///< Its ports may lack nets, so it can be checked but not run.

    /// A kernel's port as ADF names it, such as `add.in[0]`; for system memory, the kernel.
    [[nodiscard]] std::string adf_name(Terminal terminal) const;

    /// None unless `terminal` is a declared port of a kernel.
    [[nodiscard]] const Port* port(Terminal terminal) const {
        if (terminal.kind != Terminal::Kind::kernel) return nullptr;
        const std::vector<Port>& ports = kernels[terminal.node].function->ports;
        return terminal.port < ports.size() ? &ports[terminal.port] : nullptr;
    }
    [[nodiscard]] std::string name(Terminal terminal) const {
        if (terminal.kind == Terminal::Kind::io) return ios[terminal.node].name;
        if (terminal.kind == Terminal::Kind::shared) {
            const SharedNode& shared = shared_buffers[terminal.node];
            return terminal.port < shared.ports.size()
                       ? shared.name + '.' + shared.ports[terminal.port].name
                       : shared.name;
        }
        const Port* declared = port(terminal);
        return kernels[terminal.node].name + '.' +
               (declared != nullptr ? declared->name : "system");
    }
    /// Of a kernel or a shared buffer.
    [[nodiscard]] Tile tile_of(Terminal terminal) const {
        return terminal.kind == Terminal::Kind::shared ? shared_buffers[terminal.node].tile
                                                       : kernels[terminal.node].tile;
    }
    [[nodiscard]] bool has_dma_fifo(const Net& net) const {
        return net.fifo_depth >= device.dma_fifo_threshold_words;
    }
    /// What names the DMA FIFO of a branch: `NET.fifo`, as it does those of all, and
    /// `NET.fifo.RECEIVER`.
    [[nodiscard]] std::array<std::string, 2> fifo_names(const Net& net) const {
        return {net.name + ".fifo", net.name + ".fifo." + name(net.to)};
    }
    [[nodiscard]] std::uint64_t calls(std::size_t kernel) const {
        return kernels[kernel].is_idle ? 0 : iterations * kernels[kernel].repeat;
    }
};

}  // namespace aiestall
