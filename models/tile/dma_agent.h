#pragma once

#include <deque>

#include "models/stream/steady_flow.h"
#include "models/tile/address_walk.h"
#include "models/tile/conflict_table.h"
#include "models/tile/core/reach.h"
#include "models/tile/dma_burst.h"
#include "models/tile/task_queue.h"

namespace aiestall {

/// A DMA channel. Its memory side works through descriptors a bank visit at a time, its stream
/// side moves a beat a cycle, and a staging FIFO between them hides lost arbitrations.
class DmaAgent final : public Agent, private FlowPart, private Shortcut {
public:
    DmaAgent(const Context& context, ChannelId id, Reach reach, LinkQueue& link, LinkQueue* fifo);

    void request(Cycle now) override;
    void lock_won(Cycle now) override;
    Cycle commit(Cycle now) override;
    void close(Cycle end) override;
    void describe(Snapshot& snapshot) override;

    [[nodiscard]] TaskQueue& tasks() { return tasks_; }

    [[nodiscard]] const ConflictTable& conflicts() const { return conflicts_; }

private:
    enum class Stage : std::uint8_t { idle, setup, lock, moving, filling };

    [[nodiscard]] bool keeps_pace(unsigned words, Cycle now) const override;
    void join(SteadyFlow& flow, Cycle now) override { flow_end_.join(flow, now); }
    void leave(Cycle now) override;
    /// How many full beats it can move from `now` on, whatever the memory side does.
    [[nodiscard]] unsigned sure_beats(Cycle now) const;
    /// Counts so many full beats, the last of them in the cycle before `now`.
    void count_steady_beats(Cycle beats, Cycle now);
    [[nodiscard]] Cycle sleep_in_flow(Cycle now);
    /// Commit phase. Returns the cycles of the burst that it has begun, or 0.
    [[gnu::noinline]] Cycle try_burst(Cycle now);
    [[gnu::noinline]] void end_burst(Cycle now);
    void settle(Cycle now) override;

    [[gnu::noinline]] void reset(Cycle now);
    void request_stream(Cycle now);
    void request_memory(Cycle now);
    void request_visit(Cycle now);
    /// How many of a visit's `words` a DMA FIFO lets go now.
    [[nodiscard]] unsigned fifo_share(unsigned words, Cycle now);
    void commit_stream(Cycle now);
    void commit_visit(Cycle now);
    /// Stages a header or padding, which read no memory.
    [[gnu::noinline]] void commit_filling(Cycle now);
    void open_descriptor(Cycle start);
    void end_descriptor(Cycle now);
    void begin_lock_stall(Cycle now);
    void end_lock_stall(Cycle now);
    void account(Cycle now);
    [[gnu::noinline]] void trace(Cycle now);
    [[nodiscard]] const Descriptor& descriptor() const { return tasks_.descriptor(); }

    LinkQueue& link_;
    LinkQueue* fifo_;  // None unless it is one side of a DMA FIFO.
    bool sends_;
    bool pads_ = false;
    bool stages_ahead_;  // Whether a receiver takes words that its descriptor has no room for.
    Stage stage_ = Stage::idle;
    unsigned stream_words_;
    unsigned capacity_;
    unsigned staged_ = 0;
    unsigned losses_ = 0;            // Under `weighted`: since it last beat a core.
    std::uint64_t staged_ends_ = 0;  // Bit n: the n-th staged word is a descriptor's last.
    Cycle stream_resumes_ = 0;
    Cycle setup_ends_ = 0;
    Cycle flush_at_ = 0;  // When a DMA FIFO stops waiting for the rest of a bank word.

    // What this cycle's request phase decided.
    unsigned beat_words_ = 0;
    unsigned visit_words_ = 0;
    unsigned filled_words_ = 0;
    bool link_blocks_ = false;
    bool fifo_blocks_ = false;
    Cycle wake_at_ = kNever;

    FlowEnd flow_end_;
    DmaBurst burst_;
    AddressWalk walk_;
    BankRequest visit_;
    LockHandle lock_;
    CoreState traced_ = CoreState::done;
    Cycle lock_stall_start_ = kNever;

    Context context_;
    const Channel& channel_;
    Reach reach_;
    TaskQueue tasks_;
    Words words_to_fill_ = 0;
    std::vector<FlowId> staged_packets_;  // Of the descriptors whose last word has yet to leave.
    std::uint32_t packet_ = 0;            // The first of them.
    ConflictTable conflicts_;
    std::optional<SteadyFlow> flow_;  // The one that it is the source of.
};

}  // namespace aiestall
