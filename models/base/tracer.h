#pragma once

#include "models/base/counters.h"

namespace aiestall {

/// From `cycle` on a core or a DMA channel is in `state`. A channel is `executing` while it moves
/// words, in the `wrapper` while it sets a descriptor up, and `done` while it has no task.
struct StateChange {
    Cycle cycle = 0;
    AgentId agent;
    CoreState state = CoreState::done;
    KernelId kernel;  ///< On a core, the kernel that the cycles count for.
};

/// One access before the arbiters in one cycle, and what came of it.
struct BankAccess {
    Cycle cycle = 0;
    AgentId agent;
    KernelId kernel;  ///< None for a DMA channel.
    RegionId region;
    Bytes address = 0;
    std::uint64_t pc = 0;     ///< Of a core's bundle.
    std::uint16_t asked = 0;  ///< One or two physical banks.
    std::uint16_t refused = 0;
    std::uint8_t port = 0;  ///< At the arbiters.
    /// For the lowest and the highest bank of `asked`, the port that it served last before.
    std::array<std::uint8_t, 2> served_last{};
    bool writes = false;
};

/// A compiled kernel's `event #0` or `event #1`.
struct EventMark {
    Cycle cycle = 0;
    AgentId core;
    unsigned number = 0;

    auto operator<=>(const EventMark&) const = default;
};

/// Sees cycles in detail, and never alters timing. Only the calls of one agent come in order of
/// time; of its changes for one cycle the last holds.
class Tracer {
public:
    virtual ~Tracer() = default;

    virtual void changed(const StateChange& change) = 0;
    virtual void accessed(const BankAccess& access) = 0;
    virtual void marked(const EventMark& /*event*/) {}
    /// All that happened before `now` has been told, and what comes next lies at most
    /// `kWatchedRoundCycles` ahead if `now` is wanted. Returns the first cycle from `now` on that
    /// it wants: the run may jump over those before, and stops at `kNever`.
    virtual Cycle reached(Cycle now) = 0;
    /// The first cycle from `now` on whose accesses it wants. Before it, the run may also jump over
    /// cycles in which nothing else is told.
    [[nodiscard]] virtual Cycle next_access(Cycle now) const = 0;
};

}  // namespace aiestall
