#pragma once

#include "models/base/device.h"
#include "models/clock/scheduler.h"
#include "models/tile/round_robin.h"

namespace aiestall {

/// An agent's attempt on a lock. Its owner keeps it in place until it is won.
struct LockRequest {
    Agent* agent = nullptr;
    ArbiterPort port{};
    int value = 0;
    bool is_exact = false;
    bool parked = false;  ///< It cannot be won before a release, which will wake the agent.
    LockRequest* next = nullptr;
};

/// One hardware lock, binary or counting. It grants one acquire a cycle, in turn.
class LockUnit final : public Arbiter {
public:
    LockUnit(Scheduler& scheduler, const Device& device, int initial)
        : scheduler_(scheduler),
          kind_(device.lock_kind),
          max_value_(static_cast<int>(device.lock_max_value)),
          value_(initial) {
        scheduler.add_part(*this);
    }

    /// Request phase. The winner's `lock_won` is called in the same cycle.
    void acquire(LockRequest& request);
    /// Commit phase. A waiter can win the lock in the next cycle.
    void release(int value, Cycle now);
    /// Commit phase. It overrules any release of the same cycle.
    void set(int value, Cycle now);
    /// Request phase, in place of `acquire`.
    void withdraw(LockRequest& request);

    void arbitrate(Cycle now) override;
    void describe(Snapshot& snapshot) override {
        snapshot.same(value_, held_, arbiter_.last());
        snapshot.deadline(overwritten_until_);
    }

    [[nodiscard]] int value() const { return value_; }
    [[nodiscard]] bool is_held() const { return held_; }

private:
    [[nodiscard]] bool can_grant(const LockRequest& request) const;
    void wake_parked(Cycle now);

    Scheduler& scheduler_;
    LockKind kind_;
    int max_value_;
    int value_;
    bool held_ = false;
    Cycle overwritten_until_ = 0;  // Releases before this cycle are lost.
    RoundRobin arbiter_;
    LockRequest* contenders_ = nullptr;
    LockRequest* parked_ = nullptr;
};

}  // namespace aiestall
