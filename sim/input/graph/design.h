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

struct KernelNode {
    std::string name;
    Location where;
    std::shared_ptr<const KernelFunction> function;
    Tile tile;
    std::uint64_t repeat = 1;
    Bytes stack = 0;
    Bytes heap = 0;
    // What an imported kernel knows.
    std::optional<Bytes> system;  ///< All of its core's system memory.
    std::uint64_t length = 0;     ///< The bundles of a call, if a profile has counted them.
    std::map<std::string, std::vector<std::string>> buffer_names;  ///< By port.
    std::optional<ProfiledCalls> profiled;
    bool is_idle = false;  ///< The host does not run its graph.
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
};

/// One DMA channel of a shared buffer, and the words of a half that it moves.
struct SharedPort {
    std::string name;
    Location where;
    bool reads = false;
    std::uint32_t offset = 0;
    std::vector<Dimension> dimensions;

    [[nodiscard]] Words words() const {
        Words product = 1;
        for (const Dimension& dimension : dimensions) product *= dimension.count;
        return product;
    }
};

/// A buffer in a memory tile.
struct SharedNode {
    std::string name;
    Location where;
    Tile tile;
    Bytes bytes = 0;
    unsigned depth = 1;
    std::vector<SharedPort> ports;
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
    std::vector<RequestedPlace> requests;  ///< One for all of its buffers, or one for each.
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
    std::vector<Net> nets;
    std::vector<Placement> placements;
    std::vector<Reservation> reservations;
    std::vector<ConstraintNode> constraints;
    std::map<Tile, std::shared_ptr<const CompiledMain>> compiled_mains;
    std::string graph = "graph";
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
