#pragma once

#include <array>
#include <vector>

#include "models/base/image.h"
#include "models/base/probe.h"
#include "models/base/tracer.h"

namespace aiestall {

/// The cycles from `from` up to, but without, `to`.
struct CycleRange {
    Cycle from = 0;
    Cycle to = kNever;

    [[nodiscard]] bool has(Cycle cycle) const { return from <= cycle && cycle < to; }
    [[nodiscard]] Cycle next_from(Cycle now) const {
        return now < to && from < to ? std::max(now, from) : kNever;
    }
};

/// All that happened in one cycle, in a fixed order: changes by lane, accesses by memory and port.
struct TracedCycle {
    Cycle cycle = 0;
    std::vector<StateChange> changes;
    std::vector<BankAccess> accesses;
    std::vector<EventMark> events;

    [[nodiscard]] bool is_empty() const {
        return changes.empty() && accesses.empty() && events.empty();
    }
};

/// Something that is made from the cycles of a run.
class TraceSink {
public:
    virtual ~TraceSink() = default;

    /// The first cycle from `now` on that it wants; it may want less as it goes.
    [[nodiscard]] virtual Cycle next_wanted(Cycle now) const = 0;
    /// The first of those whose accesses it looks at.
    [[nodiscard]] virtual Cycle next_access(Cycle now) const { return next_wanted(now); }
    /// Gets each wanted cycle in which something happened. The first of a stretch comes in any
    /// case, with the state of every lane as a change.
    virtual void take(const TracedCycle& traced) = 0;
    /// The run was `end` cycles long.
    virtual void finish(Cycle end) = 0;
};

/// A trace has a lane for each core and each DMA channel, by column and row.
class Lanes {
public:
    explicit Lanes(const Image& image);

    [[nodiscard]] const std::vector<AgentId>& agents() const { return agents_; }
    [[nodiscard]] std::uint32_t of(AgentId agent) const {
        return numbers_[agent.core() ? agent.index : cores_ + agent.index];
    }

private:
    std::vector<AgentId> agents_;
    std::vector<std::uint32_t> numbers_;
    std::uint32_t cores_;
};

/// The memory that an access goes to.
[[nodiscard]] inline Tile memory_of(const Image& image, const BankAccess& access) {
    return image.buffers[image.regions[access.region].buffer].tile;
}

/// Puts what the models tell in order, and hands it to the sinks as the run goes.
class TraceFeed final : public Tracer {
public:
    TraceFeed(const Image& image, const std::vector<TraceSink*>& sinks);

    void changed(const StateChange& change) override;
    void accessed(const BankAccess& access) override;
    void marked(const EventMark& event) override;
    Cycle reached(Cycle now) override;
    [[nodiscard]] Cycle next_access(Cycle now) const override;

    /// Call once, after the run, with the length that it has when it is not stopped.
    void finish(Cycle end);

private:
    struct Listener {
        TraceSink* sink;
        Cycle next = 0;  // It has had, or did not want, all cycles before this.
        bool is_in_stretch = false;
    };
    struct Pending {
        TracedCycle traced;
        bool keeps_accesses = false;
    };

    [[nodiscard]] Pending& pending_at(Cycle cycle) { return pending_[cycle % pending_.size()]; }
    void flush_before(Cycle end);
    void deliver(TracedCycle& traced);
    /// Opens each stretch that starts before `cycle`, in a cycle in which nothing happened.
    void open_quiet_stretches(Cycle cycle);
    void open_stretch(Listener& listener, TracedCycle traced) const;

    Lanes lanes_;
    std::vector<Listener> listeners_;
    std::vector<StateChange> states_;          // By lane.
    std::vector<std::uint32_t> memory_ranks_;  // By region.
    // The cycles from `first_` on, in a ring. What happens before it only changes `states_`.
    std::array<Pending, 2 * kWatchedRoundCycles> pending_;
    Cycle first_ = 0;
};

}  // namespace aiestall
