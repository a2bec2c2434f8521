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
    bool has_room = true;
};

// These are about the result's bottleneck.
struct PausedInput {};
struct FastestPort {};
struct SlowPorts {
    double cycles_a_word = 0;
    std::vector<IoPortId> all;  ///< Those that would only take its place, too.
};
struct FullNet {};
struct SlowKernel {};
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

}  // namespace diagnosis

struct Advice {
    std::variant<diagnosis::Hang, diagnosis::BankConflict, diagnosis::PausedInput,
                 diagnosis::FastestPort, diagnosis::SlowPorts, diagnosis::FullNet,
                 diagnosis::SlowKernel, diagnosis::UnevenCascade, diagnosis::Slack,
                 diagnosis::SingleBuffer, diagnosis::PacketBlocking, diagnosis::DramThrash,
                 diagnosis::DdrSaturation, diagnosis::DdrImbalance, diagnosis::ShortBursts,
                 diagnosis::DdrRoundTrip>
        diagnosis;
    Edits edits;
    IoPortId ddr_port;  ///< The one that advice on DDR is about.
};

}  // namespace aiestall
