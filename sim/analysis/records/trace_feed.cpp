#include "sim/analysis/records/trace_feed.h"

#include <algorithm>
#include <map>

#include "sim/analysis/records/stall_log.h"

namespace aiestall {

Lanes::Lanes(const Image& image)
    : agents_(agents_by_tile(image)), numbers_(agents_.size()), cores_(image.cores.size()) {
    for (std::uint32_t lane = 0; lane < agents_.size(); ++lane) {
        const AgentId agent = agents_[lane];
        numbers_[agent.core() ? agent.index : cores_ + agent.index] = lane;
    }
}

TraceFeed::TraceFeed(const Image& image, const std::vector<TraceSink*>& sinks) : lanes_(image) {
    for (TraceSink* sink : sinks) listeners_.push_back({sink});
    for (const AgentId agent : lanes_.agents()) {
        const CoreId core = agent.core();
        states_.push_back({0, agent, core ? CoreState::wrapper : CoreState::done,
                           core ? image.cores[core].kernels.front() : KernelId{}});
    }
    std::map<Tile, std::uint32_t> ranks;
    for (const Buffer& buffer : image.buffers) ranks[buffer.tile];
    std::uint32_t rank = 0;
    for (auto& entry : ranks) entry.second = rank++;
    for (const Region& region : image.regions)
        memory_ranks_.push_back(ranks[image.buffers[region.buffer].tile]);
}

Cycle TraceFeed::reached(Cycle now) {
    flush_before(now);
    Cycle wanted = kNever;
    for (const Listener& listener : listeners_)
        wanted = std::min(wanted, listener.sink->next_wanted(now));
    flush_before(wanted);
    for (Cycle cycle = now, access = 0; wanted == now && cycle < now + kWatchedRoundCycles;
         ++cycle) {
        if (access <= cycle) access = next_access(cycle);
        pending_at(cycle).keeps_accesses = access == cycle;
    }
    return wanted;
}

Cycle TraceFeed::next_access(Cycle now) const {
    Cycle wanted = kNever;
    for (const Listener& listener : listeners_)
        wanted = std::min(wanted, listener.sink->next_access(now));
    return wanted;
}

void TraceFeed::changed(const StateChange& change) {
    if (change.cycle < first_) {
        states_[lanes_.of(change.agent)] = change;
    } else {
        pending_at(change.cycle).traced.changes.push_back(change);
    }
}

void TraceFeed::marked(const EventMark& event) {
    if (event.cycle >= first_) pending_at(event.cycle).traced.events.push_back(event);
}

void TraceFeed::accessed(const BankAccess& access) {
    Pending& pending = pending_at(access.cycle);
    if (access.cycle >= first_ && pending.keeps_accesses) pending.traced.accesses.push_back(access);
}

void TraceFeed::flush_before(Cycle end) {
    for (Cycle cycle = first_; cycle < end && cycle - first_ < pending_.size(); ++cycle) {
        TracedCycle& traced = pending_at(cycle).traced;
        if (traced.is_empty()) continue;
        traced.cycle = cycle;
        deliver(traced);
        traced.changes.clear();
        traced.accesses.clear();
        traced.events.clear();
    }
    if (end <= first_) return;
    first_ = end;
    // The states are about to change unseen.
    if (end != kNever) open_quiet_stretches(end);
}

void TraceFeed::open_stretch(Listener& listener, TracedCycle traced) const {
    traced.changes = states_;
    for (StateChange& change : traced.changes) change.cycle = traced.cycle;
    listener.sink->take(traced);
    listener.is_in_stretch = true;
    listener.next = traced.cycle + 1;
}

void TraceFeed::open_quiet_stretches(Cycle cycle) {
    for (Listener& listener : listeners_) {
        const Cycle wanted = listener.sink->next_wanted(listener.next);
        listener.is_in_stretch = listener.is_in_stretch && wanted == listener.next;
        if (!listener.is_in_stretch && wanted < cycle) open_stretch(listener, {wanted});
    }
}

void TraceFeed::deliver(TracedCycle& traced) {
    open_quiet_stretches(traced.cycle);

    std::vector<StateChange>& changes = traced.changes;
    const auto lane_of = [&](const StateChange& change) { return lanes_.of(change.agent); };
    if (!std::ranges::is_sorted(changes, {}, lane_of))
        std::ranges::stable_sort(changes, {}, lane_of);
    std::size_t kept = 0;
    for (std::size_t index = 0; index < changes.size(); ++index) {
        const StateChange change = changes[index];
        if (index + 1 < changes.size() && changes[index + 1].agent == change.agent) continue;
        StateChange& state = states_[lane_of(change)];
        if (state.state != change.state || state.kernel != change.kernel)
            changes[kept++] = state = change;
    }
    changes.resize(kept);
    std::ranges::sort(traced.events);
    std::ranges::stable_sort(traced.accesses, {}, [&](const BankAccess& access) {
        return std::pair(memory_ranks_[access.region.index], access.port);
    });

    for (Listener& listener : listeners_) {
        if (listener.sink->next_wanted(traced.cycle) != traced.cycle) {
            listener.is_in_stretch = false;
        } else if (!listener.is_in_stretch) {
            open_stretch(listener, traced);
        } else if (!traced.is_empty()) {
            listener.sink->take(traced);
        }
        listener.next = traced.cycle + 1;
    }
}

void TraceFeed::finish(Cycle end) {
    flush_before(end);
    for (const Listener& listener : listeners_) listener.sink->finish(end);
}

}  // namespace aiestall
