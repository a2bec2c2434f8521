#pragma once

#include <queue>
#include <vector>

#include "models/clock/agent.h"

namespace aiestall {

/// Steps the agents that are awake, one cycle at a time, and passes over cycles in which none is.
class Scheduler {
public:
    /// `agent` is stepped in cycle 0.
    void add(Agent& agent);
    /// The run is not finished until `finish_one` has been called as often as this.
    void expect_finish() { ++unfinished_; }
    void finish_one() { --unfinished_; }

    /// Steps `agent` in `cycle`, which lies after the current one.
    void wake(Agent& agent, Cycle cycle) {
        if (cycle == elapsed_) {
            enqueue(agent);
        } else if (cycle != kNever) {
            timers_.push({cycle, &agent});
        }
    }
    void arbitrate_lock(Arbiter& lock) { locks_.push_back(&lock); }
    void arbitrate_banks(Arbiter& memory) { memories_.push_back(&memory); }

    /// Runs the cycle that `next_cycle` names.
    void step();

    /// `kNever` if nothing can move any more.
    [[nodiscard]] Cycle next_cycle() const {
        if (!next_.empty()) return elapsed_;
        return timers_.empty() ? kNever : timers_.top().cycle;
    }
    /// One more than the last cycle that was stepped.
    [[nodiscard]] Cycle elapsed() const { return elapsed_; }
    [[nodiscard]] bool finished() const { return unfinished_ == 0; }
    [[nodiscard]] const std::vector<Agent*>& agents() const { return agents_; }

private:
    struct Timer {
        Cycle cycle;
        Agent* agent;

        bool operator>(const Timer& other) const { return cycle > other.cycle; }
    };

    void enqueue(Agent& agent) {
        if (agent.queued_for_ == elapsed_) return;
        agent.queued_for_ = elapsed_;
        next_.push_back(&agent);
    }

    Cycle elapsed_ = 0;
    std::size_t unfinished_ = 0;
    std::vector<Agent*> agents_;
    std::vector<Agent*> awake_;
    std::vector<Agent*> next_;
    std::vector<Arbiter*> locks_;
    std::vector<Arbiter*> memories_;
    std::priority_queue<Timer, std::vector<Timer>, std::greater<>> timers_;
};

}  // namespace aiestall
