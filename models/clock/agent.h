#pragma once

#include <memory>

#include "models/base/counters.h"
#include "models/clock/snapshot.h"

namespace aiestall {

/// Something that the clock steps. A cycle has three phases: agents request, arbiters decide,
/// agents commit. Shared state is read in the first and changed in the last, so no result depends
/// on the order in which agents are stepped. An agent may be woken with nothing to do.
class Agent : public Stateful {
public:
    explicit Agent(AgentId id) : id_(id) { counters_->waits.reserve(kUsualWaits); }

    virtual void request(Cycle now) = 0;
    /// Locks are decided before banks, so the winner of one can still ask for a bank.
    virtual void lock_won(Cycle /*now*/) {}
    /// Returns the next cycle in which to be stepped, or `kNever` to sleep until woken.
    virtual Cycle commit(Cycle now) = 0;

    /// Closes the books of a run of `end` cycles.
    virtual void close(Cycle end) {
        counters_->blocked_on = waiting_for_;
        work(end);
    }

    /// A hint that a search for a period inside its call is worth the while.
    [[nodiscard]] virtual bool is_in_long_loop(Cycle /*now*/) const { return false; }
    /// The waits and the common counters. An agent that can be skipped adds its own state.
    void describe(Snapshot& snapshot) override;

    [[nodiscard]] AgentId id() const { return id_; }
    [[nodiscard]] const AgentCounters& counters() const { return *counters_; }

protected:
    /// From `now` on the agent's cycles count as a wait for `resource`.
    void wait_for(Resource resource, Cycle now) {
        if (resource != waiting_for_) switch_wait(resource, now);
    }
    /// From `now` on they count as work.
    void work(Cycle now) {
        if (waiting_for_) switch_wait({}, now);
    }
    /// The wait that is under way turns out to have been one for `resource`.
    void recast_wait(Resource resource) { waiting_for_ = resource; }
    [[nodiscard]] Resource waiting_for() const { return waiting_for_; }
    [[nodiscard]] AgentCounters& tally() { return *counters_; }

private:
    friend class Scheduler;
    static constexpr std::size_t kUsualWaits = 8;

    void switch_wait(Resource resource, Cycle now);

    Cycle queued_for_ = kNever;
    Resource waiting_for_;
    Cycle waiting_since_ = 0;
    AgentId id_;
    // Apart, so that what a derived class touches in every cycle shares this cache line.
    std::unique_ptr<AgentCounters> counters_ = std::make_unique<AgentCounters>();
};

/// A way for agents to pass cycles without being stepped, with exactly the result of stepping them.
class Shortcut {
public:
    virtual ~Shortcut() = default;

    /// If it is being taken: brings its agents to the start of `now`, and has them stepped again.
    virtual void settle(Cycle now) = 0;
    /// Called on request, once every agent has committed the cycle before `now`.
    virtual void review(Cycle /*now*/) {}
};

/// Something that decides among the requests of one cycle.
class Arbiter : public Stateful {
public:
    /// Called once, and only in a cycle that had a request.
    virtual void arbitrate(Cycle now) = 0;
};

}  // namespace aiestall
