#pragma once

#include <span>

#include "models/tile/bank_array.h"
#include "models/tile/conflict_table.h"

namespace aiestall {

/// Charges each memory stall cycle of a core to one conflict. A bundle first pays what it would
/// cost by itself, n - 1 cycles for n accesses to a physical bank; any further cycle is the fault
/// of the other agent that last beat it.
class ConflictJudge {
public:
    using Requests = std::span<const BankRequest>;
    /// What the bundle after a conflict has to know of it.
    struct OwnConflict {
        ConflictKey key;
        const BankArray* memory = nullptr;
        unsigned bank = 0;
    };

    /// Call in the first stalled cycle of a bundle, before `charge`.
    void open(KernelId kernel, std::uint32_t instruction, Requests requests) {
        if (!is_as_before(kernel, instruction, requests)) assess(kernel, instruction, requests);
        own_cycles_left_ = own_cycles_;
    }
    /// Call in each stalled cycle.
    void charge(Requests requests, Cycle now) {
        for (const BankRequest& request : requests) {
            if (request.lost_to_another()) count_loss(request, now);
        }
        if (own_cycles_left_ == 0) return foreign_->stall(now);
        --own_cycles_left_;
        own_->lose(now);
        own_->stall(now);
    }
    /// In place of `charge`, where nobody else asks: charges all the cycles that the bundle has yet
    /// to stall, and returns them.
    Cycle charge_alone(Cycle now) {
        own_->lose(now, own_cycles_left_);
        own_->stall(now, own_cycles_left_);
        return std::exchange(own_cycles_left_, 0);
    }
    [[nodiscard]] OwnConflict own_conflict() const { return {own_->key, own_memory_, own_bank_}; }
    /// Goes on from a conflict that another judge has seen.
    void adopt(const OwnConflict& conflict) {
        own_ = &table_[conflict.key];
        own_memory_ = conflict.memory;
        own_bank_ = conflict.bank;
        signed_ = 0;
    }
    /// The bundle that was opened has met itself in a bank.
    [[nodiscard]] bool is_own_conflict() const { return own_memory_ != nullptr; }
    /// Whether the bundle after it wants that logical bank too.
    [[nodiscard]] bool wants_same_bank(Requests requests) const;
    /// Charges a cycle in which that next bundle is held. Its own conflict then counts for the
    /// same.
    void hold(Requests requests, Cycle now);
    /// Fills in the bank and the parties of the stall that was just opened.
    void describe(Requests requests, Stall& stall) const;

    /// During a stall, and up to the bundle after it. The table describes itself.
    void describe(Snapshot& snapshot) const {
        snapshot.same(own_cycles_left_, own_, foreign_, own_memory_, own_bank_);
    }

    [[nodiscard]] const ConflictTable& table() const { return table_; }
    [[nodiscard]] ConflictTable& table() { return table_; }

private:
    static std::uint64_t signature(const BankRequest& request) {
        return std::uint64_t{request.claim.region.index} << 32U |
               std::uint64_t{request.pointer} << 16U | request.banks;
    }
    // A loop stalls the same way many times in a row, and need not be assessed again.
    [[nodiscard]] bool is_as_before(KernelId kernel, std::uint32_t instruction,
                                    Requests requests) const {
        return kernel == kernel_ && instruction == instruction_ && requests.size() == signed_ &&
               std::equal(requests.begin(), requests.end(), signatures_.begin(),
                          [](const BankRequest& request, std::uint64_t before) {
                              return signature(request) == before;
                          });
    }
    void assess(KernelId kernel, std::uint32_t instruction, Requests requests);
    /// Finds the bank in which the bundle meets itself most, and returns its logical bank's share.
    BankMask find_own_bank(Requests requests);
    void count_loss(const BankRequest& request, Cycle now);

    KernelId kernel_;
    std::uint32_t instruction_ = 0;
    unsigned own_cycles_ = 0;
    unsigned own_cycles_left_ = 0;
    ConflictCount* own_ = nullptr;
    std::size_t signed_ = 0;
    std::array<std::uint64_t, kCoreUnits> signatures_{};
    ConflictCount* foreign_ = nullptr;
    const BankArray* own_memory_ = nullptr;
    unsigned own_bank_ = 0;
    ConflictTable table_;
};

}  // namespace aiestall
