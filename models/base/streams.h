#pragma once

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <vector>

#include "models/base/dram.h"
#include "models/base/ids.h"
#include "models/base/program.h"
#include "models/base/units.h"

namespace aiestall {

/// A stretch of a route with one writer and one reader.
struct Link {
    FlowId flow;
    unsigned latency = 1;  ///< A word written in cycle t can be read in cycle t + latency.
    unsigned depth = 2;    ///< In words, those in flight included.
    unsigned words_per_cycle = 1;
};

/// How packets take turns at a junction, and which way each goes.
struct PacketArbiter {
    Tile tile;
    std::map<FlowId, std::uint32_t> routes;  ///< A bit for each output that a flow takes.
    std::uint32_t sink_outputs = 0;          ///< Those that end a flow, and so drop its headers.
    std::optional<unsigned> number;          ///< In its switch, if a compiler has chosen it.
};

/// Where streams part or meet, inside a switch. Without an arbiter it is a multicast: it has one
/// input, and a word goes on when every branch has room for it.
struct Junction {
    FlowId flow;
    std::vector<LinkId> inputs;
    std::vector<LinkId> outputs;
    std::optional<PacketArbiter> arbiter;
};

/// A stream or cascade port of a core, as one kernel uses it.
struct StreamPort {
    LabelId label;
    KernelId kernel;
    bool is_output = false;
    bool is_cascade = false;
    LinkId link;
};

/// The way to one receiver that a compiler has found.
struct GivenRoute {
    /// How a packet leaves a switch.
    struct Exit {
        Tile tile;
        unsigned port = 0;                ///< Among those that lead the same way.
        std::optional<unsigned> arbiter;  ///< None where a circuit carries it.
    };

    Tile from;  ///< In the shim only its column counts.
    bool starts_in_shim = false;
    std::string path;         ///< One of `nsew` for each step from switch to switch.
    std::vector<Exit> exits;  ///< None, or one for each switch on the way.
};

/// One end of a flow.
struct Endpoint {
    AgentId agent;
    StreamPortId port;  ///< If the agent is a core.
    LabelId net;        ///< A multicast may have been written as several nets.
    /// A sink's: the switch FIFOs that its own branch must pass through.
    unsigned switch_fifos = 0;
    std::optional<GivenRoute> route;  ///< A sink's; it is kept if it still joins the two ends.
};

/// A step of a route from one switch to the next. Levels count the rows of switches from the
/// shim's.
struct RouteStep {
    std::array<int, 2> from;  ///< Column and level.
    std::array<int, 2> to;
};

/// A connection through the stream switches, or a cascade. The router turns it into links. One that
/// lacks a source or sinks is a port that was left unconnected.
struct Flow {
    LabelId label;
    Endpoint source;
    std::vector<Endpoint> sinks;
    std::vector<RouteStep> steps;  ///< For drawing it.
    /// Packet-switched flows share links with those that have an end in common.
    std::optional<unsigned> packet_id;
    bool keeps_header = false;
};

/// A DMA channel.
struct Channel {
    enum class Direction : std::uint8_t { s2mm, mm2s };

    LabelId label;  ///< The net that it serves.
    LabelId port;   ///< The port whose buffers it fills or drains.
    Tile tile;
    Direction direction = Direction::s2mm;
    unsigned number = 0;
    LinkId link;
    /// For the two channels of a DMA FIFO, the link that counts the words between them. Their one
    /// descriptor then takes no lock, and wraps with no pause.
    LinkId fifo;
    std::vector<Task> tasks;  ///< Queued before the first cycle.
    /// The words that the run needs of it, where known. An input may run ahead of that.
    std::optional<Words> needed_words;
    bool must_finish = false;
    Id<struct Connection> serves;  ///< If its descriptors were made for one, and not by the user.
};

/// Beats that follow one another at the full rate, after a pause.
struct BeatRun {
    std::uint64_t pause = 0;  ///< In PL cycles.
    std::uint64_t beats = 0;
    unsigned words = 0;  ///< In each beat.
    bool last = false;   ///< Each beat carries TLAST.
    FlowId packet;       ///< If set, each beat starts with a header that takes that flow's route.

    bool operator==(const BeatRun&) const = default;
};

enum class IoKind : std::uint8_t {
    plio,
    gmio,        ///< A shim DMA channel that moves one range of DDR.
    shim_dma,    ///< One that follows descriptors.
    ddr_master,  ///< It has only the DDR end.
};

/// A port between the array and programmable logic or DDR, or a master that has only the DDR end.
/// The run waits for a master as for an output, but never for a port that runs tasks.
struct IoPort {
    LabelId label;
    bool is_input = false;
    std::optional<int> column;  ///< Chosen by the router if open.
    unsigned beat_words = 1;
    Frequency clock;
    LinkId link;
    std::optional<std::vector<BeatRun>> supply;  ///< An input without one never runs dry.

    /// The words that the run needs of it, where known. The run waits for an output to take them.
    std::optional<Words> needed_words;
    Words middle_words = 0;  ///< What an output has taken by the end of the middle iteration.
    IoKind kind = IoKind::plio;
    DdrTraffic ddr;
    std::optional<unsigned> channel;  ///< Only constraints look at it.
    std::vector<int> barred_columns;  ///< Those that the router must not choose.
    std::vector<Task> tasks;          ///< Those that a `shim_dma` has at the start.

    [[nodiscard]] bool uses_ddr() const { return kind != IoKind::plio; }
    [[nodiscard]] unsigned beat_bytes() const { return beat_words * kWordBytes; }
    /// What one access of a strided master moves.
    [[nodiscard]] unsigned access_bytes() const {
        return std::min({ddr.demand, beat_bytes(), ddr.burst});
    }
    /// An output's logic is not ready for `cycles` of its clock after each so many beats.
    struct BackPressure {
        std::uint64_t every = 0;
        std::uint64_t cycles = 0;
    };
    BackPressure back_pressure;
    std::uint64_t supply_passes = 1;  ///< How often an input plays its supply.
    bool is_outside = false;          ///< A user's module drives it, so its `clock` does not apply.
};

}  // namespace aiestall
