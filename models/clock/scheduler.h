#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#include "models/clock/agent.h"

namespace aiestall {

/// How far an island may get without stepping every agent in every cycle.
struct Leeway {
    Cycle unwatched = 0;  ///< Nobody watches the cycles before this one.
    Cycle silent = 0;     ///< Nobody would miss those before this one, if they report nothing.
    bool skips = false;   ///< Whether a bundle or a bank access may be inferred from others.
    bool flows = false;   ///< Whether a link may pass a steady stream without being stepped.

    [[nodiscard]] Cycle reach(bool is_silent) const { return is_silent ? silent : unwatched; }
};

/// Steps the agents of one island that are awake, a cycle at a time, and passes over cycles in
/// which none is.
class Scheduler {
public:
    /// `agent` is stepped in cycle 0.
    void add(Agent& agent);
    /// Something that agents share.
    void add_part(Stateful& part) { parts_.push_back(&part); }
    void add_shortcut(Shortcut& shortcut) { shortcuts_.push_back(&shortcut); }
    /// The island is not finished until `finish_one` has been called as often as this.
    void expect_finish() { ++unfinished_; }
    void finish_one() {
        if (--unfinished_ > 0) return;
        finished_at_ = elapsed_;
        steps_to_finish_ = steps_;
        pauses_ = true;
    }

    /// Steps `agent` in `cycle`, which lies after the current one.
    [[gnu::always_inline]] void wake(Agent& agent, Cycle cycle) {
        if (cycle == elapsed_) {
            enqueue(agent);
        } else if (cycle != kNever) {
            set_timer(agent, cycle);
        }
    }
    /// The same, but in a request phase `cycle` may also be the current one.
    void resume(Agent& agent, Cycle cycle);
    /// Takes back a `wake` that was for later than the next cycle at the time.
    void cancel(const Agent& agent, Cycle cycle);
    void arbitrate_lock(Arbiter& lock) { locks_.push_back(&lock); }
    void arbitrate_banks(Arbiter& memory) { memories_.push_back(&memory); }
    void review_after_cycle(Shortcut& shortcut) { reviews_.push_back(&shortcut); }

    /// `agent` has ended a call or a descriptor. The first core to say so leads, or where there is
    /// none the first channel. At its checkpoints the island looks for a state that it has been in
    /// before.
    void checkpoint(const Agent& agent) {
        if (leader_ == nullptr && (!has_cores_ || agent.id().core())) leader_ = &agent;
        if (leader_ == &agent) pauses_ = at_checkpoint_ = true;
    }
    void dismiss_leader() { leader_ = nullptr; }
    /// A model has told a probe or a tracer of something other than an access.
    void count_report() { ++reports_; }
    /// A shortcut has done about as much work as so many steps.
    void count_steps(std::uint64_t steps) { steps_ += steps; }

    /// Runs the cycles before `horizon`, but pauses after the one in which the island finishes, and
    /// after one with a checkpoint. Returns whether it is at a checkpoint.
    bool run_until(Cycle horizon);
    /// Passes the cycles before `cycle`, in which nothing is due.
    void idle_until(Cycle cycle) { elapsed_ = std::max(elapsed_, cycle); }
    /// Ends every shortcut first.
    void describe(Snapshot& snapshot);
    /// Closes the books of a run of `end` cycles.
    void close(Cycle end);

    /// `kNever` if nothing can move any more.
    [[nodiscard]] Cycle next_cycle() const {
        if (next_end_ != next_.data()) return elapsed_;
        const Cycle far = far_.empty() ? kNever : far_.front().cycle;
        if (near_slots_ == 0) return far;
        return std::min(far,
                        elapsed_ + std::countr_zero(std::rotr(near_slots_, slot_of(elapsed_))));
    }
    /// One more than the last cycle that was stepped.
    [[nodiscard]] Cycle elapsed() const { return elapsed_; }
    [[nodiscard]] bool finished() const { return unfinished_ == 0; }
    [[nodiscard]] Cycle finished_at() const { return finished_at_; }
    /// How often an agent has been stepped.
    [[nodiscard]] std::uint64_t steps() const { return steps_; }
    /// The same up to its finish, and so whatever the other islands do.
    [[nodiscard]] std::uint64_t own_steps() const { return finished() ? steps_to_finish_ : steps_; }
    [[nodiscard]] std::uint64_t reports() const { return reports_; }
    [[nodiscard]] const std::vector<Agent*>& agents() const { return agents_; }

    Leeway leeway;

private:
    static constexpr Cycle kNearCycles = 16;
    struct Timer {
        Cycle cycle;
        Agent* agent;

        /// The earliest is the greatest, and so the top of a heap.
        bool operator<(const Timer& other) const { return cycle > other.cycle; }
        bool operator==(const Timer&) const = default;
    };

    [[nodiscard]] static int slot_of(Cycle cycle) { return static_cast<int>(cycle % kNearCycles); }
    [[gnu::always_inline]] void enqueue(Agent& agent) {
        if (agent.queued_for_ == elapsed_) return;
        agent.queued_for_ = elapsed_;
        *next_end_++ = &agent;
    }
    void set_timer(Agent& agent, Cycle cycle);
    void enqueue_due();
    void step(Cycle now);

    Cycle elapsed_ = 0;
    std::uint64_t steps_ = 0;
    bool pauses_ = false;
    bool at_checkpoint_ = false;
    bool has_cores_ = false;
    std::uint16_t near_slots_ = 0;  // A bit for each of `near_` that holds an agent.
    // Each has room for all agents, and is in use up to its end.
    std::vector<Agent*> awake_;
    std::vector<Agent*> next_;
    Agent** awake_end_ = nullptr;
    Agent** next_end_ = nullptr;
    std::vector<Arbiter*> locks_;
    std::vector<Arbiter*> memories_;
    std::vector<Shortcut*> reviews_;
    std::vector<Timer> far_;
    std::array<std::vector<Agent*>, kNearCycles> near_;
    const Agent* leader_ = nullptr;
    std::size_t unfinished_ = 0;
    Cycle finished_at_ = 0;
    std::uint64_t steps_to_finish_ = 0;
    std::uint64_t reports_ = 0;
    std::vector<Agent*> agents_;
    std::vector<Stateful*> parts_;
    std::vector<Shortcut*> shortcuts_;
};

}  // namespace aiestall
