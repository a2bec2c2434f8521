#pragma once

#include <string>

#include "models/base/connection.h"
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
    std::string origin;  ///< Its place in the program that made the file; for a net, its ends too.
    /// The user's file spells this very thing out, so reports name it, with its line. What only
    /// lowering has made, such as the DMA behind a graph's port, goes by the port that it serves.
    bool is_explicit = false;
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

/// What must finish, and what counts as an iteration.
struct Ending {
    enum class Until : std::uint8_t {
        iterations,  ///< The cores have made them all, and the outputs have taken their words.
        sequence,    ///< The host is through, whatever the cores still wait for.
        /// Nothing moves. The run has then finished if the cores that must have; with no cores, if
        /// any descriptor has.
        standstill,
    };

    Until until = Until::iterations;
    /// An iteration has ended when each core with a `step::EndIteration` has passed it, and each
    /// output that needs words has taken its share of them.
    std::uint64_t iterations = 1;
    bool is_count_guessed = false;  ///< The design does not tell its iterations.
    bool input_ends = false;        ///< A file or a count of bytes limits how long a run can be.
    std::uint64_t batch = 1;        ///< The iterations that a host serves at a time.
    std::optional<Cycle> time_out;  ///< When a driver would give the run up.

    /// Whether the design fixes the amount of work, so that the iterations only divide it up.
    [[nodiscard]] bool has_fixed_work() const { return until != Until::iterations; }
    /// From the end of this one on, a run is taken to have warmed up. In a very long run the first
    /// does as well, and interrupts no skipping.
    [[nodiscard]] std::uint64_t early_iteration() const {
        return iterations < 8 || iterations > 1'000'000 ? 1 : iterations / 4;
    }
    /// The period is measured from the end of this iteration to the end of the last.
    [[nodiscard]] std::uint64_t middle_iteration() const { return iterations / 2; }
};

/// Something that the design does, and that the Image could not take in.
struct Omission {
    /// In which runs it could have changed the verdict.
    enum class Matters : std::uint8_t { in_a_hang, always, once_core_ends };

    Location where;
    std::string what;
    std::string remedy;  ///< What would make it known.
    Matters matters = Matters::in_a_hang;
    CoreId core;  ///< The one whose program is cut short.
};

/// Tiles that the design left open.
struct ChosenTiles {
    std::string chooser;  ///< Completes "placed ...".
    std::vector<std::pair<LabelId, Tile>> tiles;
};

/// What would be loaded into the chip, complete and whatever language it was written in.
struct Image {
    Device device;
    /// The design may use only so many of the device's columns, from the first, as on `npu1_1col`.
    std::optional<unsigned> partition_columns;
    Ending ending;
    Allocator allocator = Allocator::spread;  ///< What places the buffers that the user has not.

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
    Table<Connection> connections;
    Table<Constraint> constraints;
    std::vector<Omission> omissions;
    ChosenTiles chosen;

    [[nodiscard]] unsigned usable_columns() const {
        return partition_columns.value_or(device.columns);
    }
    [[nodiscard]] const Connection::Queue& queue(QueueId id) const {
        return connections[id.connection].queues[id.index];
    }
    [[nodiscard]] const std::string& name(LabelId label) const { return labels[label].name; }
    [[nodiscard]] const std::string& name(KernelId id) const { return name(kernels[id].label); }
    [[nodiscard]] const std::string& name(BufferId id) const { return name(buffers[id].label); }
    [[nodiscard]] const std::string& name(BufferSetId id) const {
        return name(sets[id].names.front().label);
    }
    [[nodiscard]] Tile tile_of(KernelId id) const { return cores[kernels[id].core].tile; }
    /// Those that use DDR, by their rank.
    [[nodiscard]] std::vector<IoPortId> ddr_ports() const {
        std::vector<IoPortId> ports;
        for (const IoPortId id : io_ports.ids()) {
            if (io_ports[id].uses_ddr()) ports.push_back(id);
        }
        std::ranges::stable_sort(ports, {}, [&](IoPortId id) { return io_ports[id].ddr.rank; });
        return ports;
    }
    /// What an output has taken by the end of the early iteration.
    [[nodiscard]] Words early_words(const IoPort& port) const {
        return static_cast<Words>(Wide{port.needed_words.value_or(0)} * ending.early_iteration() /
                                  ending.iterations);
    }
    [[nodiscard]] bool is_cascade(FlowId id) const {
        const Flow& flow = flows[id];
        const StreamPortId port = flow.source.agent ? flow.source.port : flow.sinks.front().port;
        return port && stream_ports[port].is_cascade;
    }
};

}  // namespace aiestall
