#pragma once

#include <bit>
#include <memory>
#include <vector>

#include "models/base/streams.h"
#include "models/clock/scheduler.h"

namespace aiestall {

class FlowPart;

/// What travels with a stream word. Data values are not modelled.
struct Word {
    bool last = false;
    std::uint32_t packet = 0;  ///< In a header, the flow that its source and its id stand for.

    bool operator==(const Word&) const = default;
};

/// The words on a link. Its two ends look in the request phase, and push or pop when they commit.
class alignas(64) LinkQueue final : public Stateful {
public:
    LinkQueue(Scheduler& scheduler, const Link& link)
        : mask_(std::bit_ceil(link.depth + link.words_per_cycle) - 1),
          depth_(link.depth),
          latency_(link.latency),
          rate_(static_cast<std::uint16_t>(link.words_per_cycle)),
          arrivals_(std::make_unique<Cycle[]>(mask_ + std::size_t{1})),
          marks_(mask_ + std::size_t{1}),
          scheduler_(scheduler) {
        scheduler.add_part(*this);
    }

    [[nodiscard]] unsigned size() const { return static_cast<unsigned>(tail_ - head_); }
    /// The words that the reader has taken so far.
    [[nodiscard]] Words delivered() const { return head_ + skipped_; }
    [[nodiscard]] unsigned room() const { return depth_ - size(); }
    /// How many words have reached the reader, counting no further than `most`.
    [[nodiscard]] unsigned arrived(Cycle now, unsigned most) const {
        unsigned count = 0;
        while (count < most && count < size() && arrival_of(head_ + count) <= now) ++count;
        return count;
    }
    [[nodiscard]] Word peek(unsigned position) const { return marks_[(head_ + position) & mask_]; }

    /// The cycle in which `count` words will have arrived. If they are not all on their way, it is
    /// `kNever`, and the next word's arrival wakes `reader`.
    [[nodiscard]] Cycle await_words(Agent& reader, unsigned count) {
        if (count <= size()) return arrival_of(head_ + count - 1);
        reader_ = &reader;
        return kNever;
    }
    /// The next pop wakes `writer`.
    void await_room(Agent& writer) { writer_ = &writer; }

    void push(Word word, Cycle now) {
        // However many words go in at once, they come out at the stream's width.
        const Cycle arrival = std::max(now + latency_, arrival_of(tail_ - rate_) + 1);
        if (word != Word{}) [[unlikely]] {
            marks_[tail_ & mask_] = word;
            last_marked_ = tail_;
            has_marks_ = true;
        }
        arrivals_[tail_++ & mask_] = arrival;
        if (reader_ != nullptr) scheduler_.wake(*std::exchange(reader_, nullptr), arrival);
    }
    Word pop(Cycle now) {
        if (writer_ != nullptr) scheduler_.wake(*std::exchange(writer_, nullptr), now + 1);
        const Words position = head_++;
        if (!has_marks_) [[likely]]
            return {};
        has_marks_ = position != last_marked_;
        return std::exchange(marks_[position & mask_], {});
    }

    [[nodiscard]] unsigned rate() const { return rate_; }
    /// Its reader, if that can take part in a steady flow.
    [[nodiscard]] FlowPart* flow_reader() const { return flow_reader_; }
    void set_flow_reader(FlowPart& reader) { flow_reader_ = &reader; }
    /// Whether a full beat can go in and come out in `now`, and leave it as it is, a cycle later.
    [[nodiscard]] bool is_steady(Cycle now) const {
        if (room() < rate_ || size() < rate_ * latency_ || reader_ != nullptr || writer_ != nullptr)
            return false;
        for (unsigned behind = 0; behind < size(); ++behind) {
            const Cycle later = latency_ - std::min(latency_, 1 + behind / rate_);
            const Cycle arrival = arrival_of(tail_ - 1 - behind);
            if (std::max(arrival, now) != now + later) return false;
        }
        return true;
    }
    /// It has been steady for so many `cycles`.
    void pass_steadily(Cycle cycles) {
        skipped_ += cycles * rate_;
        for (Words position = head_; position != tail_; ++position)
            arrivals_[position & mask_] += cycles;
    }

    void describe(Snapshot& snapshot) override {
        snapshot.same(size(), reader_, writer_);
        snapshot.counter(skipped_, delivered());
        for (Words position = head_; position != tail_; ++position) {
            const Word& word = marks_[position & mask_];
            snapshot.same(word.last, word.packet);
            snapshot.deadline(arrivals_[position & mask_]);
        }
    }

private:
    [[nodiscard]] Cycle arrival_of(Words position) const { return arrivals_[position & mask_]; }

    // All that a plain word needs fills the first cache line, since a large island's links overflow
    // the cache.
    Words head_ = 0;
    Words tail_ = 0;
    unsigned mask_;
    unsigned depth_;
    unsigned latency_;
    std::uint16_t rate_;
    bool has_marks_ = false;  // Whether it holds a word that is not plain.
    Agent* reader_ = nullptr;
    Agent* writer_ = nullptr;
    std::unique_ptr<Cycle[]> arrivals_;
    std::vector<Word> marks_;
    Words last_marked_ = 0;
    Scheduler& scheduler_;
    Words skipped_ = 0;  // Delivered in cycles that were not stepped.
    FlowPart* flow_reader_ = nullptr;
};

}  // namespace aiestall
