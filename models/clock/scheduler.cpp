#include "models/clock/scheduler.h"

namespace aiestall {
namespace {

constexpr std::size_t kPrefetchAhead = 3;

void prefetch(const Agent& agent) {
    constexpr std::uintptr_t kLineBytes = 64;
    constexpr std::uintptr_t kHotLines = 10;
    const auto* bytes = reinterpret_cast<const char*>(&agent);
#pragma GCC unroll 10
    for (std::uintptr_t line = 0; line < kHotLines; ++line) {
        __builtin_prefetch(bytes + line * kLineBytes);
    }
}

}  // namespace

void Scheduler::add(Agent& agent) {
    agents_.push_back(&agent);
    enqueue(agent);
}

void Scheduler::step() {
    const Cycle now = next_cycle();
    elapsed_ = now;
    for (; !timers_.empty() && timers_.top().cycle == now; timers_.pop()) {
        enqueue(*timers_.top().agent);
    }
    awake_.swap(next_);
    next_.clear();
    elapsed_ = now + 1;

    // A full array's state is larger than the first-level cache, and about the second's size.
    for (std::size_t index = 0, count = awake_.size(); index < count; ++index) {
        if (index + kPrefetchAhead < count) prefetch(*awake_[index + kPrefetchAhead]);
        awake_[index]->request(now);
    }
    for (Arbiter* lock : locks_) lock->arbitrate(now);
    locks_.clear();
    for (Arbiter* memory : memories_) memory->arbitrate(now);
    memories_.clear();
    for (Agent* agent : awake_) wake(*agent, agent->commit(now));
}

}  // namespace aiestall
