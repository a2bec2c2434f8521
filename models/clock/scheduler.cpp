#include "models/clock/scheduler.h"

#include <span>
#include <utility>

namespace aiestall {
namespace {

// A large island's state does not fit in the first-level cache.
constexpr std::ptrdiff_t kLargeIsland = 48;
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
    agent.queued_for_ = 0;
    awake_.push_back(nullptr);
    next_.push_back(&agent);
    next_end_ = next_.data() + next_.size();
}

void Scheduler::set_timer(Agent& agent, Cycle cycle) {
    if (cycle - elapsed_ < kNearCycles) {
        near_[slot_of(cycle)].push_back(&agent);
        near_slots_ |= static_cast<std::uint16_t>(1U << slot_of(cycle));
    } else {
        far_.push_back({cycle, &agent});
        std::push_heap(far_.begin(), far_.end());
    }
}

void Scheduler::resume(Agent& agent, Cycle cycle) {
    if (cycle >= elapsed_) return wake(agent, cycle);
    if (std::exchange(agent.queued_for_, cycle) != cycle) *awake_end_++ = &agent;
}

void Scheduler::cancel(const Agent& agent, Cycle cycle) {
    std::vector<Agent*>& slot = near_[slot_of(cycle)];
    if (cycle - elapsed_ < kNearCycles && std::erase(slot, &agent) > 0) {
        if (slot.empty()) near_slots_ ^= static_cast<std::uint16_t>(1U << slot_of(cycle));
    } else if (std::erase_if(far_, [&](const Timer& timer) {
                   return timer.agent == &agent && timer.cycle == cycle;
               }) > 0) {
        std::make_heap(far_.begin(), far_.end());
    }
}

[[gnu::always_inline]] inline void Scheduler::enqueue_due() {
    for (; !far_.empty() && far_.front().cycle == elapsed_; far_.pop_back()) {
        enqueue(*far_.front().agent);
        std::pop_heap(far_.begin(), far_.end());
    }
    const int slot = slot_of(elapsed_);
    if ((near_slots_ >> slot & 1U) == 0) return;
    for (Agent* agent : near_[slot]) enqueue(*agent);
    near_[slot].clear();
    near_slots_ ^= static_cast<std::uint16_t>(1U << slot);
}

[[gnu::always_inline]] inline void Scheduler::step(Cycle now) {
    elapsed_ = now;
    enqueue_due();
    awake_.swap(next_);
    awake_end_ = std::exchange(next_end_, next_.data());
    elapsed_ = now + 1;

    // A request can end another agent's shortcut, which adds that agent to the list.
    Agent** agent = awake_.data();
    if (awake_end_ - agent > kLargeIsland) {
        for (; agent + kPrefetchAhead < awake_end_; ++agent) {
            prefetch(*agent[kPrefetchAhead]);
            (*agent)->request(now);
        }
    }
    for (; agent != awake_end_; ++agent) (*agent)->request(now);
    if (!locks_.empty()) {
        for (Arbiter* lock : locks_) lock->arbitrate(now);
        locks_.clear();
        for (; agent != awake_end_; ++agent) (*agent)->request(now);
    }
    if (!memories_.empty()) {
        for (Arbiter* memory : memories_) memory->arbitrate(now);
        memories_.clear();
    }
    const std::span<Agent*> awake(awake_.data(), agent);
    steps_ += awake.size();
    for (Agent* one : awake) wake(*one, one->commit(now));
    if (!reviews_.empty()) {
        for (Shortcut* shortcut : reviews_) shortcut->review(now + 1);
        reviews_.clear();
    }
}

bool Scheduler::run_until(Cycle horizon) {
    pauses_ = at_checkpoint_ = false;
    for (Cycle now = next_cycle(); now < horizon && !pauses_; now = next_cycle()) step(now);
    return at_checkpoint_;
}

void Scheduler::describe(Snapshot& snapshot) {
    for (Shortcut* shortcut : shortcuts_) shortcut->settle(elapsed_);
    enqueue_due();
    for (Cycle cycle = elapsed_; cycle < elapsed_ + kNearCycles; ++cycle) {
        for (Agent* agent : near_[slot_of(cycle)]) far_.push_back({cycle, agent});
        near_[slot_of(cycle)].clear();
    }
    near_slots_ = 0;
    // A sorted list is a heap too, and is the same however it came about.
    std::ranges::sort(far_, {},
                      [](const Timer& timer) { return std::pair(timer.cycle, timer.agent->id()); });
    far_.erase(std::unique(far_.begin(), far_.end()), far_.end());
    snapshot.deadline(elapsed_);
    snapshot.same(far_.size());
    for (Timer& timer : far_) {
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

void Scheduler::close(Cycle end) {
    const Cycle reached = std::min(end, next_cycle());
    for (Shortcut* shortcut : shortcuts_) shortcut->settle(reached);
    for (Agent* agent : agents_) agent->close(end);
}

}  // namespace aiestall
