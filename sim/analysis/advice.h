#pragma once

#include <variant>

#include "models/base/peers.h"
#include "sim/mapping/edits.h"

namespace aiestall {

// What holds a design back, as data. sim/report/sentences words it.
namespace diagnosis {

/// The result's `deadlock` says the rest.
struct Hang {};

/// The conflicts between the buffers of the same sets, which one move ends together.
struct BankConflict {
    std::size_t worst = 0;  ///< Among the result's conflicts.
    std::vector<BufferSetId> sets;
    Cycle stall_cycles = 0;
    bool has_room = true;  ///< One move, or a new order of its tile's buffers, was found.
};
/// More of them than single moves could end, or several that gain only when all are ended.
struct ManyConflicts {};

// These are about the result's bottleneck.
struct PausedInput {};
struct FastestPort {};
struct SlowPorts {
    double cycles_a_word = 0;
    std::vector<IoPortId> all;  ///< Those that would only take its place, too.
};
struct FullNet {};
struct SlowKernel {
    bool rests = false;  ///< Its core still waits in each period, so a FIFO might help.
};
/// The bottleneck rests, while others wait for room in queues of objects.
struct FullQueues {};
/// Its core spends much of its work between calls.
struct CallOverhead {
    double between_cycles = 0;  ///< For each call, as is the next.
    double call_cycles = 0;
};
struct SlowHost {};
struct StalledOutput {};
/// A module in the testbench of the user sets the pace.
struct OutsideLogic {};
struct UnevenCascade {
    double own_cycles = 0;  ///< For each transfer, as is the next.
    double others_cycles = 0;
    bool has_stream_too = false;
};

/// Not even the bottleneck works all the time.
struct Slack {
    enum class Kind : std::uint8_t {
        latency,
        stream_and_cascade,
        cascade,
        round_trip,
        stream,
        multicast,
        transfers,
        shared_core,
        locks,
        single_buffer
    };

    Kind kind = Kind::latency;
    Peer awaited;
    std::string buffer;
};

/// A buffer that is never written and read at once.
struct SingleBuffer {
    std::string name;
};

/// The first of the bottleneck's `packet_holds` matters.
struct PacketBlocking {};

struct DramThrash {
    ControllerId controller;
    std::vector<IoPortId> ports;
    std::uint64_t reopened_rows = 0;
};
struct DdrSaturation {
    ControllerId busiest;
    std::vector<ControllerId> all;
};
struct DdrImbalance {
    ControllerId busiest;
    double share = 0;
    bool has_one_port = false;
};
struct ShortBursts {};
struct DdrRoundTrip {};
/// Shim transfers whose consecutive addresses are fewer than a burst.
struct ShortRuns {
    std::vector<IoPortId> ports;
    Bytes run_bytes = 0;  ///< Of the advice's `ddr_port`, whose runs are shortest.
};

}  // namespace diagnosis

/// By how much a simulation of some change shortens a result's `length`.
struct Gain {
    /// Less than this is lost in what a placement or a start changes by chance.
    static constexpr double kLeastPercent = 0.5;

    enum class Kind : std::uint8_t {
        alone,

        at_most,  ///< The cause was taken away whole, which no real change may do.
    };

    double percent = 0;
    Kind kind = Kind::alone;

    [[nodiscard]] bool matters() const { return percent >= kLeastPercent; }
};

struct Advice {
    std::variant<diagnosis::Hang, diagnosis::BankConflict, diagnosis::PausedInput,
                 diagnosis::FastestPort, diagnosis::SlowPorts, diagnosis::FullNet,
                 diagnosis::SlowKernel, diagnosis::UnevenCascade, diagnosis::Slack,
                 diagnosis::SingleBuffer, diagnosis::PacketBlocking, diagnosis::DramThrash,
                 diagnosis::DdrSaturation, diagnosis::DdrImbalance, diagnosis::ShortBursts,
                 diagnosis::DdrRoundTrip, diagnosis::ShortRuns, diagnosis::CallOverhead,
                 diagnosis::SlowHost, diagnosis::StalledOutput, diagnosis::ManyConflicts,
                 diagnosis::OutsideLogic, diagnosis::FullQueues>
        diagnosis;
    Edits edits;
    IoPortId ddr_port;         ///< The one that advice on DDR is about.
    std::optional<Gain> gain;  ///< None if it was not simulated.

    template <class... Kinds>
    [[nodiscard]] bool is() const {
        return (std::holds_alternative<Kinds>(diagnosis) || ...);
    }
    /// All other advice rests on the run that shows the steady state.
    [[nodiscard]] bool is_on_banks() const {
        return is<diagnosis::BankConflict, diagnosis::ManyConflicts>();
    }
};

}  // namespace aiestall
