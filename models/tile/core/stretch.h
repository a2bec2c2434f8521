#pragma once

#include <optional>

#include "models/tile/conflict_judge.h"
#include "models/tile/core/call_runner.h"

namespace aiestall {

/// What a core does in a run of bundles that touch only memory, if nobody else asks for their
/// banks. It depends on nothing but where the call is at the start.
struct Stretch {
    /// The part of one memory that it touches.
    struct Visit {
        BankArray* memory = nullptr;
        ArbiterPort first_port{};
        BankMask banks = 0;
        /// For each bank, two bits for each unit that its arbiter may have served last: the unit
        /// that it has served last at the end.
        std::array<std::uint8_t, kMaxBanks> turns{};
    };

    CallRunner::Position from;
    CallRunner::Position to;
    Stepper::Next next = Stepper::Next::end;  ///< What has been fetched at the end.
    std::uint64_t fetches = 0;
    Cycle cycles = 0;
    Cycle vector_cycles = 0;
    Cycle stall_cycles = 0;
    std::uint64_t stalls = 0;
    std::vector<ConflictCount> conflicts;  ///< Their times are from its start.
    /// That of its last bundle, if it may hold up the next.
    std::optional<ConflictJudge::OwnConflict> last_conflict;
    std::array<Visit, kMemoriesInReach> visits;

    /// Takes `runner` through at most `most_fetches`, from a bundle that it has just fetched, and
    /// notes all but `from` and `to`. It touches no bank and no counter.
    void rehearse(CallRunner& runner, KernelId kernel, const Device& device,
                  std::uint64_t most_fetches);

    [[nodiscard]] bool finds_its_banks_free() const;
    void reserve_banks(Shortcut& holder) const;
    void give_banks_back() const;
    /// Leaves the arbiters as its accesses would have.
    void turn_arbiters() const;
};

/// Decides one cycle among the requests of a core that has their banks to itself.
void serve_alone(std::span<BankRequest> requests);

}  // namespace aiestall
