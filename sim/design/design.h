#pragma once

#include <memory>

#include "models/base/device.h"
#include "models/base/storage.h"
#include "models/base/streams.h"
#include "sim/design/allocator_kind.h"
#include "sim/design/kernel_function.h"

namespace aiestall {

struct KernelNode {
    std::string name;
    Location where;
    std::shared_ptr<const KernelFunction> function;
    Tile tile;
    std::uint64_t repeat = 1;
    Bytes stack = 0;
    Bytes heap = 0;
};

struct IoNode {
    std::string name;
    Location where;
    bool is_input = false;
    std::optional<int> column;
    unsigned bits = 0;
    Frequency clock;
    std::optional<std::vector<BeatRun>> supply;
};

/// A port of a kernel, or an io.
struct Terminal {
    enum class Kind : std::uint8_t { kernel, io };

    Kind kind = Kind::kernel;
    std::size_t node = 0;
    PortIndex port = 0;

    auto operator<=>(const Terminal&) const = default;
};

struct Net {
    std::string name;
    Location where;
    Terminal from;
    Terminal to;
    bool dma = false;
};

/// Where the user wants a port's memory. A kernel's system memory is its function's stack port.
struct Placement {
    Terminal of;
    Location where;
    std::vector<Wish> wishes;  ///< One for all of its buffers, or one for each.
};

/// The user's graph. Names are resolved, and every port that needs a net has exactly one.
struct Design {
    Device device;
    std::uint64_t iterations = 1;
    Allocator allocator = Allocator::spread;
    std::vector<KernelNode> kernels;
    std::vector<IoNode> ios;
    std::vector<Net> nets;
    std::vector<Placement> placements;

    /// None unless `terminal` is a declared port of a kernel.
    [[nodiscard]] const Port* port(Terminal terminal) const {
        if (terminal.kind != Terminal::Kind::kernel) return nullptr;
        const std::vector<Port>& ports = kernels[terminal.node].function->ports;
        return terminal.port < ports.size() ? &ports[terminal.port] : nullptr;
    }
    [[nodiscard]] std::string name(Terminal terminal) const {
        if (terminal.kind == Terminal::Kind::io) return ios[terminal.node].name;
        const Port* declared = port(terminal);
        return kernels[terminal.node].name + '.' +
               (declared != nullptr ? declared->name : "system");
    }
    [[nodiscard]] std::uint64_t calls(std::size_t kernel) const {
        return iterations * kernels[kernel].repeat;
    }
};

}  // namespace aiestall
