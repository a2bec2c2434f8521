#pragma once

#include <array>

#include "models/base/counters.h"

namespace aiestall {

/// An access that took part in a conflict.
struct Party {
    RegionId region;
    Bytes address = 0;

    auto operator<=>(const Party&) const = default;
};

/// What a core or a DMA channel is stalled on.
struct Stall {
    AgentId agent;
    CoreState kind = CoreState::memory;
    bool in_wrapper = false;
    std::uint8_t bank = 0;  ///< Logical; memory stalls only.
    KernelId kernel;
    Resource resource;
    RingId ring;  ///< A core's lock stalls only.
    std::uint64_t pc = 0;
    /// The accesses that met in the bank, or the region whose lock is awaited.
    std::array<Party, kMaxParties> parties{};

    auto operator<=>(const Stall&) const = default;
};

/// While a run is watched, its islands take turns at running this many cycles.
inline constexpr Cycle kWatchedRoundCycles = 128;

/// Watches a run, and never alters its timing. Only the calls of one island come in order of time.
class Probe {
public:
    virtual ~Probe() = default;

    /// All that happened before `now` has been told. Returns whether it wants more. Until it does
    /// not, the run jumps only over cycles in which there is nothing to tell. It never jumps over
    /// the end of a stall that has begun by now.
    virtual bool reached(Cycle /*now*/) { return true; }
    virtual void stall_began(Cycle now, const Stall& stall) = 0;
    /// The stall goes on, but the bundle now waits for another resource of the same kind.
    virtual void stall_moved(const Stall& stall) = 0;
    /// `now` is the first cycle after the stall. One that never ends is ended with the run.
    virtual void stall_ended(Cycle now, AgentId agent) = 0;
    /// From `now` on `branch` is full, and holds its junction up.
    virtual void multicast_blocked(Cycle /*now*/, JunctionId /*junction*/, LinkId /*branch*/) {}
    virtual void multicast_resumed(Cycle /*now*/, JunctionId /*junction*/) {}
    /// A controller gave a read or a write command.
    virtual void ddr_column(Picoseconds /*time*/, ControllerId /*controller*/, bool /*writes*/) {}
    /// An output PLIO took a beat in array cycle `now`, at the PL clock edge `time`.
    virtual void beat(Cycle now, IoPortId port, Picoseconds time, bool last) = 0;
};

}  // namespace aiestall
