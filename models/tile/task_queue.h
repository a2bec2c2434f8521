#pragma once

#include <algorithm>
#include <deque>
#include <vector>

#include "models/base/program.h"
#include "models/clock/scheduler.h"

namespace aiestall {

/// The tasks of a DMA channel, and its place among their descriptors. Tasks must outlive it.
class TaskQueue {
public:
    TaskQueue(Scheduler& scheduler, Agent& owner, const std::vector<Task>& first_tasks)
        : scheduler_(scheduler), owner_(owner) {
        for (const Task& task : first_tasks) tasks_.push_back(&task);
    }

    [[nodiscard]] AgentId owner() const { return owner_.id(); }
    [[nodiscard]] bool empty() const { return tasks_.empty(); }
    [[nodiscard]] const Descriptor& descriptor() const { return tasks_.front()->chain[chained_]; }

    /// Commit phase: `task` can start in the next cycle.
    void queue(const Task& task, Cycle now) {
        tasks_.push_back(&task);
        is_fed_ = true;
        scheduler_.wake(owner_, now + 1);
    }

    /// Request phase: whether all tasks but the `newest` have ended. If not, the end of the next
    /// one wakes `waiter`.
    [[nodiscard]] bool await(Agent& waiter, std::size_t newest) {
        return tasks_.size() <= newest || enlist(waiter);
    }
    /// Request phase: likewise, whether the hardware's queue has an entry for `task`.
    [[nodiscard]] bool await_room(Agent& waiter, const Task& task) {
        if (task.continues || tasks_.empty()) return true;
        const auto waiting = std::count_if(tasks_.begin() + 1, tasks_.end(),
                                           [](const Task* queued) { return !queued->continues; });
        return static_cast<std::size_t>(waiting) < kTaskQueueEntries || enlist(waiter);
    }

    /// Commit phase: the owner is to drop its tasks in the next cycle.
    void order_reset(Cycle now) {
        must_reset_ = true;
        scheduler_.wake(owner_, now + 1);
    }
    [[nodiscard]] bool must_reset() const { return must_reset_; }
    /// The owner's request phase.
    void reset() {
        must_reset_ = false;
        tasks_.clear();
        chained_ = passes_done_ = 0;
    }

    /// Commit phase: the current descriptor has ended.
    void advance(Cycle now) {
        const Task& task = *tasks_.front();
        if (++chained_ < task.chain.size()) return;
        chained_ = 0;
        if (++passes_done_ != task.passes) return;
        passes_done_ = 0;
        tasks_.pop_front();
        for (Agent* waiter : waiters_) scheduler_.wake(*waiter, now + 1);
        waiters_.clear();
    }

    void describe(Snapshot& snapshot) {
        snapshot.same(must_reset_, chained_, tasks_.size(), waiters_.size());
        for (const Task* task : tasks_) snapshot.same(task);
        const std::uint64_t passes = tasks_.empty() ? kEndless : tasks_.front()->passes;
        snapshot.same(is_fed_ && passes != kEndless ? passes_done_ : 0);
        snapshot.counter(passes_done_);
        snapshot.stop_short_of(passes, passes_done_);
    }

private:
    bool enlist(Agent& waiter) {
        if (std::ranges::count(waiters_, &waiter) == 0) waiters_.push_back(&waiter);
        return false;
    }

    bool must_reset_ = false;
    Scheduler& scheduler_;
    Agent& owner_;
    std::deque<const Task*> tasks_;
    std::size_t chained_ = 0;  // The current descriptor's position in its chain.
    std::uint64_t passes_done_ = 0;
    bool is_fed_ = false;  // A host has queued a task, and may queue the same again.
    std::vector<Agent*> waiters_;
};

}  // namespace aiestall
