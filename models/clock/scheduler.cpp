#include "models/clock/scheduler.h"

#include <utility>

namespace aiestall {
namespace {

// A large island's state does not fit in the first-level cache.
constexpr std::size_t kLargeIsland = 48;
constexpr std::size_t kPrefetchAhead = 3;

void prefetch(const Agent& agent) {
    constexpr std::uintptr_t kLineBytes = 64;
    constexpr std::uintptr_t kHotLines = 10;
    const auto* bytes = reinterpret_cast<const char*>(&agent);
    for (std::uintptr_t line = 0; line < kHotLines; ++line) {
        __builtin_prefetch(bytes + line * kLineBytes);
    }
}

}  // namespace

void Scheduler::add(Agent& agent) {
    agents_.push_back(&agent);
    has_cores_ = has_cores_ || agent.id().core();
    enqueue(agent);
}

bool Scheduler::run_until(Cycle horizon) {
    pauses_ = at_checkpoint_ = false;
    for (Cycle now = next_cycle(); now < horizon && !pauses_; now = next_cycle()) {
        if (next_.size() == 1 && timers_.empty()) {
            run_alone(*next_.front(), horizon);
        } else {
            step(now);
        }
    }
    return at_checkpoint_;
}

[[gnu::always_inline]] inline void Scheduler::arbitrate(Cycle now) {
    if (!locks_.empty()) {
        for (Arbiter* lock : locks_) lock->arbitrate(now);
        locks_.clear();
    }
    if (!memories_.empty()) {
        for (Arbiter* memory : memories_) memory->arbitrate(now);
        memories_.clear();
    }
}

// For as long as nobody else is woken, the lists need no upkeep.
void Scheduler::run_alone(Agent& agent, Cycle horizon) {
    next_.clear();
    const Cycle first = elapsed_;
    Cycle next = first;
    do {
        const Cycle now = elapsed_++;
        agent.request(now);
        arbitrate(now);
        next = agent.commit(now);
    } while (next == elapsed_ && next < horizon && !pauses_ && next_.empty() && timers_.empty());
    steps_ += elapsed_ - first;
    wake(agent, next);
}

[[gnu::always_inline]] inline void Scheduler::step(Cycle now) {
    elapsed_ = now;
    for (; !timers_.empty() && timers_.front().cycle == now; timers_.pop_back()) {
        enqueue(*timers_.front().agent);
        std::pop_heap(timers_.begin(), timers_.end());
    }
    awake_.swap(next_);
    next_.clear();
    elapsed_ = now + 1;

    const std::size_t count = awake_.size();
    steps_ += count;
    std::size_t index = 0;
    for (; count > kLargeIsland && index + kPrefetchAhead < count; ++index) {
        prefetch(*awake_[index + kPrefetchAhead]);
        awake_[index]->request(now);
    }
    for (; index < count; ++index) awake_[index]->request(now);
    arbitrate(now);
    for (Agent* agent : awake_) wake(*agent, agent->commit(now));
}

void Scheduler::describe(Snapshot& snapshot) {
    snapshot.deadline(elapsed_);
    // A sorted list is a heap too, and is the same however it came about.
    std::ranges::sort(timers_, {},
                      [](const Timer& timer) { return std::pair(timer.cycle, timer.agent->id()); });
    snapshot.same(timers_.size());
    for (Timer& timer : timers_) {
        snapshot.same(timer.agent);
        snapshot.deadline(timer.cycle);
    }
    for (Agent* agent : agents_) {
        snapshot.same(agent->queued_for_ == elapsed_);
        if (agent->queued_for_ == elapsed_) snapshot.deadline(agent->queued_for_);
        agent->describe(snapshot);
    }
    for (Stateful* part : parts_) part->describe(snapshot);
}

}  // namespace aiestall
