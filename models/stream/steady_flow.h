#pragma once

#include <span>

#include "models/stream/link_queue.h"

namespace aiestall {

class SteadyFlow;

/// A source, a multicast or a receiver that can take part in a steady flow.
class FlowPart {
public:
    virtual ~FlowPart() = default;

    /// The links that it passes each word on to.
    [[nodiscard]] virtual std::span<LinkQueue* const> branches() const { return {}; }
    /// Whether it is at work, and will move its full beat of `words` in `now` if its links let it.
    [[nodiscard]] virtual bool keeps_pace(unsigned words, Cycle now) const = 0;
    /// From `now` on it moves a full beat in every cycle, without a look at its links. It must
    /// `end` the flow in the cycle before one in which it could not.
    virtual void join(SteadyFlow& flow, Cycle now) = 0;
    /// The flow has ended before `now`. It counts the beats so far, and is stepped in `now`.
    virtual void leave(Cycle now) = 0;
};

/// A stream in which every link takes and gives a full beat in every cycle. Each cycle then leaves
/// the links as it found them, so only the ends are stepped, and only when they have more to do.
class SteadyFlow final : private Shortcut {
public:
    SteadyFlow(Scheduler& scheduler, FlowPart& source, LinkQueue& link);

    /// The source's commit phase, in a cycle in which it has sent a full beat as usual.
    void note_beat() {
        if (--beats_to_try_ == 0) scheduler_.review_after_cycle(*this);
    }
    /// Commit phase: this is its last cycle.
    void end() {
        if (!std::exchange(ends_, true)) scheduler_.review_after_cycle(*this);
    }

private:
    void review(Cycle now) override;
    void settle(Cycle now) override;
    /// Returns whether all that `link` leads to can take part.
    bool find_parts(LinkQueue& link);
    void try_to_begin(Cycle now);

    std::uint64_t beats_to_try_ = 1;
    Scheduler& scheduler_;
    LinkQueue& first_link_;
    std::vector<LinkQueue*> links_;
    std::vector<FlowPart*> parts_;
    Cycle since_ = kNever;
    bool ends_ = false;
    std::uint64_t pause_ = 0;
};

/// The bookkeeping of an end of a flow, which sleeps through beats.
class FlowEnd {
public:
    FlowEnd(Scheduler& scheduler, Agent& agent) : scheduler_(scheduler), agent_(agent) {}

    [[nodiscard]] bool is_in_flow() const { return flow_ != nullptr; }
    void join(SteadyFlow& flow, Cycle now) {
        flow_ = &flow;
        counted_until_ = due_ = now;
    }
    /// The beats before `now` that it has slept through, and has not asked for before.
    [[nodiscard]] Cycle beats_before(Cycle now) { return now - std::exchange(counted_until_, now); }
    /// Commit phase, with the beat of `now` counted. It is sure of so many further `beats`, and has
    /// nothing else to do for so many `quiet` cycles. Returns when to step it.
    [[nodiscard]] Cycle sleep(Cycle now, Cycle beats, Cycle quiet) {
        counted_until_ = now + 1;
        if (due_ > now) scheduler_.cancel(agent_, due_);
        if (beats == 0) flow_->end();
        return due_ = now + 1 + (beats == 0 ? 0 : std::min(quiet, beats - 1));
    }
    void leave(Cycle now) {
        flow_ = nullptr;
        if (due_ > now) scheduler_.cancel(agent_, due_);
        scheduler_.wake(agent_, now);
    }

private:
    SteadyFlow* flow_ = nullptr;
    Cycle counted_until_ = 0;
    Cycle due_ = 0;
    Scheduler& scheduler_;
    Agent& agent_;
};

}  // namespace aiestall
