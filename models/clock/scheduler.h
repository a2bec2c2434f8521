#pragma once

#include <algorithm>
#include <vector>

#include "models/clock/agent.h"

namespace aiestall {

/// Steps the agents of one island that are awake, a cycle at a time, and passes over cycles in
/// which none is.
class Scheduler {
public:
    /// `agent` is stepped in cycle 0.
    void add(Agent& agent);
    /// Something that agents share.
    void add_part(Stateful& part) { parts_.push_back(&part); }
    /// The island is not finished until `finish_one` has been called as often as this.
    void expect_finish() { ++unfinished_; }
    void finish_one() {
        if (--unfinished_ > 0) return;
        finished_at_ = elapsed_;
        pauses_ = true;
    }

    /// Steps `agent` in `cycle`, which lies after the current one.
    void wake(Agent& agent, Cycle cycle) {
        if (cycle == elapsed_) {
            enqueue(agent);
        } else if (cycle != kNever) {
            timers_.push_back({cycle, &agent});
            std::push_heap(timers_.begin(), timers_.end());
        }
    }
    void arbitrate_lock(Arbiter& lock) { locks_.push_back(&lock); }
    void arbitrate_banks(Arbiter& memory) { memories_.push_back(&memory); }

    /// `agent` has ended a call or a descriptor. The first core to say so leads, or where there is
    /// none the first channel. At its checkpoints the island looks for a state that it has been in
    /// before.
    void checkpoint(const Agent& agent) {
        if (leader_ == nullptr && (!has_cores_ || agent.id().core())) leader_ = &agent;
        if (leader_ == &agent) pauses_ = at_checkpoint_ = true;
    }
    void dismiss_leader() { leader_ = nullptr; }

    /// Runs the cycles before `horizon`, but pauses after the one in which the island finishes, and
    /// after one with a checkpoint. Returns whether it is at a checkpoint.
    bool run_until(Cycle horizon);
    void describe(Snapshot& snapshot);

    /// `kNever` if nothing can move any more.
    [[nodiscard]] Cycle next_cycle() const {
        if (!next_.empty()) return elapsed_;
        return timers_.empty() ? kNever : timers_.front().cycle;
    }
    /// One more than the last cycle that was stepped.
    [[nodiscard]] Cycle elapsed() const { return elapsed_; }
    [[nodiscard]] bool finished() const { return unfinished_ == 0; }
    [[nodiscard]] Cycle finished_at() const { return finished_at_; }
    /// How often an agent has been stepped.
    [[nodiscard]] std::uint64_t steps() const { return steps_; }
    [[nodiscard]] const std::vector<Agent*>& agents() const { return agents_; }

private:
    struct Timer {
        Cycle cycle;
        Agent* agent;

        /// The earliest is the greatest, and so the top of a heap.
        bool operator<(const Timer& other) const { return cycle > other.cycle; }
    };

    void enqueue(Agent& agent) {
        if (agent.queued_for_ == elapsed_) return;
        agent.queued_for_ = elapsed_;
        next_.push_back(&agent);
    }
    void step(Cycle now);
    void arbitrate(Cycle now);
    void run_alone(Agent& agent, Cycle horizon);

    Cycle elapsed_ = 0;
    std::uint64_t steps_ = 0;
    bool pauses_ = false;
    bool at_checkpoint_ = false;
    bool has_cores_ = false;
    std::vector<Agent*> awake_;
    std::vector<Agent*> next_;
    std::vector<Arbiter*> locks_;
    std::vector<Arbiter*> memories_;
    std::vector<Timer> timers_;
    const Agent* leader_ = nullptr;
    std::size_t unfinished_ = 0;
    Cycle finished_at_ = 0;
    std::vector<Agent*> agents_;
    std::vector<Stateful*> parts_;
};

}  // namespace aiestall
