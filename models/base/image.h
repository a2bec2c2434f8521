#pragma once

#include <string>

#include "models/base/constraint.h"
#include "models/base/device.h"
#include "models/base/function.h"
#include "models/base/program.h"
#include "models/base/storage.h"
#include "models/base/streams.h"

namespace aiestall {

/// A name for reports, and where the user wrote the thing that it names.
struct Label {
    std::string name;
    Location where;
    /// For a port, the kernel and the port by themselves; `name` joins the two.
    std::string owner;
    std::string member;
    std::string origin;  ///< For an imported net, its ends and its place in the C++.
};

struct Kernel {
    LabelId label;
    FunctionId function;
    CoreId core;
    unsigned turn = 0;        ///< Its position among the kernels of its core.
    bool is_assumed = false;  ///< Its program is a guess.
    std::optional<ProfiledCalls> profiled;
    bool is_idle = false;  ///< The host does not run its graph.
};

struct Core {
    Tile tile;
    std::vector<KernelId> kernels;  ///< At least one.
    MainProgram program;
    bool must_finish = true;
    bool loops_for_ever = false;  ///< Its program ends only because an endless loop was cut.
};

/// A thread of the host program.
struct Host {
    /// Names the site of a wait that nobody wrote: for a transfer that outlasts the sequence.
    static constexpr const char* kEndSite = "end of the sequence";

    LabelId label;
    MainProgram program;
    bool must_finish = false;
};

/// What would be loaded into the chip. It knows nothing of graphs, so it can also be written by
/// hand. A run ends when the cores, hosts and channels that must finish have, and every output
/// PLIO has taken the words that are needed of it.
struct Image {
    Device device;
    std::uint64_t iterations = 1;
    bool has_guessed_iterations = false;  ///< It comes from a build that does not tell them.
    Allocator allocator =
        Allocator::spread;  ///< What places the buffers whose requested places are open.
    /// It comes from no graph: the user wrote its locks, descriptors and main programs.
    bool is_handwritten = false;
    /// It runs until nothing moves. It has then finished if the cores that must have; with no
    /// cores, if any descriptor has.
    bool runs_until_still = false;

    Table<Label> labels;
    Table<Function> functions;
    Table<Kernel> kernels;
    Table<BufferSet> sets;
    Table<Buffer> buffers;
    Table<Region> regions;
    Table<Lock> locks;
    Table<Flow> flows;
    Table<Link> links;
    Table<Junction> junctions;
    Table<StreamPort> stream_ports;

    Table<Core> cores;
    Table<Channel> channels;
    Table<IoPort> io_ports;
    Table<Host> hosts;
    Table<Constraint> constraints;

    /// The period is measured from the end of this iteration to the end of the last.
    [[nodiscard]] std::uint64_t middle_iteration() const { return iterations / 2; }

    [[nodiscard]] const std::string& name(LabelId label) const { return labels[label].name; }
    [[nodiscard]] const std::string& name(KernelId id) const { return name(kernels[id].label); }
    [[nodiscard]] const std::string& name(BufferId id) const { return name(buffers[id].label); }
    [[nodiscard]] const std::string& name(BufferSetId id) const {
        return name(sets[id].names.front().label);
    }
    [[nodiscard]] Tile tile_of(KernelId id) const { return cores[kernels[id].core].tile; }
    [[nodiscard]] bool is_cascade(FlowId id) const {
        const Flow& flow = flows[id];
        const StreamPortId port = flow.source.agent ? flow.source.port : flow.sinks.front().port;
        return port && stream_ports[port].is_cascade;
    }
};

}  // namespace aiestall
