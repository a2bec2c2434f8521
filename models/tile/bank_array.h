#pragma once

#include <array>

#include "models/base/device.h"
#include "models/base/probe.h"
#include "models/base/tracer.h"
#include "models/clock/scheduler.h"
#include "models/tile/round_robin.h"

namespace aiestall {

class BankArray;

/// What stays the same from one access through a pointer to the next.
struct Claim {
    BankArray* memory = nullptr;
    RegionId region;
    KernelId kernel;  ///< None for a DMA channel.
};

/// One access on its way through the arbiters. Its owner keeps it in place during a cycle.
struct BankRequest {
    /// Except under `round_robin`, the first rank present wins.
    enum class Rank : std::uint8_t { urgent_dma, core, dma };

    Claim claim;
    BankRequest* next = nullptr;  ///< The memory's list of this cycle's requests.
    /// After an arbitration that left `waiting` non-zero, who took `lost_bank`. Another agent is
    /// named in preference to the requester itself. Good until the next request phase.
    const BankRequest* rival = nullptr;
    Bytes address = 0;
    std::uint16_t banks = 0;    ///< One or two.
    std::uint16_t asked = 0;    ///< In this cycle.
    std::uint16_t waiting = 0;  ///< Not granted yet. What was granted stays granted.
    PointerIndex pointer = 0;
    ArbiterPort port{};
    Rank rank = Rank::core;
    std::uint8_t lost_bank = 0;

    [[nodiscard]] Party party() const { return {claim.region, address}; }
    [[nodiscard]] bool lost_to_another() const {
        return waiting != 0 && rival->claim.kernel != claim.kernel;
    }
    [[gnu::always_inline]] inline void post(Cycle now);
    void describe(Snapshot& snapshot) const {
        snapshot.same(claim.region.index, address, banks, waiting, pointer, port);
    }
    /// Commit phase of a cycle in which it was posted.
    [[nodiscard]] BankAccess as_traced(Cycle now, AgentId agent, bool writes) const;
};

/// The physical banks of one memory. Each serves one request a cycle, read or write
/// (AM009, "AI Engine Memory Module").
class alignas(64) BankArray final : public Arbiter {
public:
    BankArray(Scheduler& scheduler, const MemoryShape& shape, Arbitration policy)
        : scheduler_(scheduler),
          rank_weight_(policy == Arbitration::round_robin ? 0 : RoundRobin::kPorts),
          map_(shape) {
        scheduler.add_part(*this);
    }

    /// Request phase. By the commit phase the granted banks are gone from `request.waiting`.
    /// Most cycles have no conflict, so a request is granted at once; a second one for the same
    /// bank has the cycle decided again, from the arbiters' state at its start.
    [[gnu::always_inline]] void request(BankRequest& request, Cycle now) {
        if ((request.waiting & reserved_) != 0) [[unlikely]]
            end_reservations(request.waiting, now);
        if (now != cycle_) {
            cycle_ = now;
            requests_ = nullptr;
            wanted_ = 0;
        }
        const BankMask banks = request.asked = std::exchange(request.waiting, 0);
        request.next = std::exchange(requests_, &request);
        const BankMask taken = wanted_ & banks;
        wanted_ |= banks;
        if (taken != 0) {
            if (contested_ == 0) scheduler_.arbitrate_banks(*this);
            contested_ |= taken;
        }
        for (BankMask free = banks ^ taken; free != 0; free &= free - 1) {
            const int bank = std::countr_zero(free);
            arbiters_at_start_[bank] = arbiters_[bank];
            arbiters_[bank].serve(request.port);
        }
    }

    /// The next request for one of `banks` settles `holder`, which must then give them back.
    void reserve(BankMask banks, Shortcut& holder);
    void give_back(BankMask banks) { reserved_ &= ~banks; }
    [[nodiscard]] bool has_reserved(BankMask banks) const { return (reserved_ & banks) != 0; }
    /// For one who has reserved the bank, or had until now.
    [[nodiscard]] RoundRobin& arbiter(unsigned bank) { return arbiters_[bank]; }

    void arbitrate(Cycle now) override;
    void describe(Snapshot& snapshot) override;
    /// Commit phase: whether a core was refused a bank that `request` asked for.
    [[nodiscard]] bool has_held_up_a_core(const BankRequest& request) const;

    [[nodiscard]] const BankMap& map() const { return map_; }
    /// For a bank that was asked for in this cycle: whom it had served last when the cycle began.
    [[nodiscard]] ArbiterPort served_before(unsigned bank) const {
        return arbiters_at_start_[bank].last();
    }

private:
    using Arbiters = std::array<RoundRobin, kMaxBanks>;

    void decide(unsigned bank);
    [[gnu::noinline]] void end_reservations(BankMask banks, Cycle now);

    Cycle cycle_ = kNever;
    BankRequest* requests_ = nullptr;
    BankMask wanted_ = 0;
    BankMask contested_ = 0;
    BankMask reserved_ = 0;
    Arbiters arbiters_{};
    Arbiters arbiters_at_start_{};
    Scheduler& scheduler_;
    unsigned rank_weight_;
    BankMap map_;
    std::array<Shortcut*, kMaxBanks> holders_{};
};

inline void BankRequest::post(Cycle now) { claim.memory->request(*this, now); }

}  // namespace aiestall
