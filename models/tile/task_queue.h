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
        if (tasks_.size() <= newest) return true;
        if (std::ranges::count(waiters_, &waiter) == 0) waiters_.push_back(&waiter);
        return false;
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
        snapshot.same(chained_, tasks_.size(), waiters_.size());
        for (const Task* task : tasks_) snapshot.same(task);
        const std::uint64_t passes = tasks_.empty() ? kEndless : tasks_.front()->passes;
        snapshot.same(is_fed_ && passes != kEndless ? passes_done_ : 0);
        snapshot.counter(passes_done_);
        snapshot.stop_short_of(passes, passes_done_);
    }

private:
    Scheduler& scheduler_;
    Agent& owner_;
    std::deque<const Task*> tasks_;
    std::size_t chained_ = 0;  // The current descriptor's position in its chain.
    std::uint64_t passes_done_ = 0;
    bool is_fed_ = false;  // A host has queued a task, and may queue the same again.
    std::vector<Agent*> waiters_;
};

}  // namespace aiestall
