#pragma once

#include "models/clock/clock_ratio.h"
#include "models/clock/context.h"
#include "models/stream/link_queue.h"

namespace aiestall {

/// An output has just counted a beat of `words`, which may end the iterations that are timed.
void mark_iterations(AgentCounters& counters, unsigned words, Words early, Words middle, Cycle now);

/// The PL side of a PLIO: it moves at most a beat on each edge of its own clock. The clock
/// crossing's FIFO is part of the link.
class PlioAgent final : public Agent {
public:
    PlioAgent(const Context& context, IoPortId id, LinkQueue& link);

    void request(Cycle now) override;
    Cycle commit(Cycle now) override;
    void close(Cycle end) override;
    void describe(Snapshot& snapshot) override;

private:
    /// The runs of a supply from `first` up to `end` repeat every `period` runs.
    struct Pattern {
        std::uint64_t first = 0;
        std::uint64_t end = 0;
        std::uint64_t period = 0;
    };

    [[nodiscard]] static Pattern pattern_of(const std::vector<BeatRun>& runs);
    void describe_supply(Snapshot& snapshot);
    void offer_beat();
    void expect_beat(Cycle now);
    void send_beat(Cycle now);
    void take_beat(Cycle now);

    /// Moves on to the next run of the supply that has beats, and waits out the pauses before it.
    void open_run(Cycle now);
    void skip_edges(std::uint64_t edges);

    Context context_;
    const IoPort& plio_;
    LinkQueue& link_;
    ClockRatio ratio_;
    Words early_words_;

    std::uint64_t edge_ = 0;  // The next edge at which a beat could move.
    Cycle edge_cycle_ = 0;
    std::uint64_t last_beat_edge_ = 0;
    unsigned beat_words_ = 0;  // What moves in this cycle.
    Cycle retry_at_ = 0;
    BeatRun run_;  // An input's current run, with the beats that are left of it.
    Pattern pattern_;
    std::uint64_t next_run_ = 0;
    std::uint64_t supply_passes_ = 0;  // Those that are over.
};

}  // namespace aiestall
