#include "models/stream/axi_stream.h"

#include "models/stream/plio_agent.h"

namespace aiestall {

/// The array's side of a port. A beat takes effect in the first cycle after its edge.
class AxiStreamPort::Crossing final : public Agent {
public:
    Crossing(const Context& context, IoPortId id, LinkQueue& link, ClockDomain& clock)
        : Agent(AgentId::of(id)),
          context_(context),
          port_(context.image.io_ports[id]),
          link_(link),
          clock_(clock) {
        context.scheduler.add(*this);
        if (!port_.is_input && port_.needed_words > Words{0}) context.scheduler.expect_finish();
    }

    [[nodiscard]] unsigned beat_words() const { return port_.beat_words; }
    [[nodiscard]] bool has_room() const {
        return link_.room() >= crossing_words_ + port_.beat_words;
    }
    /// The words of the next beat that has wholly arrived, if any, and whether it ends a packet.
    [[nodiscard]] std::pair<unsigned, bool> next_beat() const {
        const Words left =
            port_.needed_words.value_or(kEndless) - counters().words - crossing_words_;
        const auto wanted = static_cast<unsigned>(std::min<Words>(port_.beat_words, left));
        const unsigned arrived = link_.arrived(next_cycle() - 1, crossing_words_ + wanted);
        for (unsigned word = crossing_words_; word < arrived; ++word) {
            if (link_.peek(word).last) return {word + 1 - crossing_words_, true};
        }
        return {arrived == crossing_words_ + wanted ? wanted : 0, false};
    }

    /// At each edge: the `words` that have moved, and whether the array has held the logic up.
    void note_edge(unsigned words, bool is_last, bool is_held_up) {
        if (counters().finished_at || (words == 0 && is_held_up == was_held_up_)) return;
        was_held_up_ = is_held_up;
        crossing_words_ += words;
        edges_.push_back({next_cycle(), clock_.timeline().now(), words, is_last, is_held_up});
        clock_.wake_from_outside(*this, edges_.back().cycle);
    }

    void request(Cycle /*now*/) override {}
    Cycle commit(Cycle now) override {
        for (; !edges_.empty() && edges_.front().cycle <= now; edges_.pop_front()) {
            const Edge& edge = edges_.front();
            const Resource awaited =
                port_.is_input ? Resource::room_in(port_.link) : Resource::words_in(port_.link);
            wait_for(edge.is_held_up ? awaited : Resource{}, now);
            if (edge.words > 0) move(edge, now);
        }
        return kNever;
    }
    // What the user's logic will do is not known, so no state comes again.
    void describe(Snapshot& snapshot) override { snapshot.same(snapshot.now()); }

private:
    struct Edge {
        Cycle cycle;
        Picoseconds time;
        unsigned words;
        bool is_last;
        bool is_held_up;
    };

    [[nodiscard]] Cycle next_cycle() const {
        return context_.image.device.clock.edge_after(clock_.timeline().now());
    }
    void move(const Edge& edge, Cycle now) {
        crossing_words_ -= edge.words;
        tally().count_beat(edge.words * kWordBytes, edge.time);
        for (unsigned word = 1; word <= edge.words; ++word)
            port_.is_input ? link_.push({edge.is_last && word == edge.words}, now)
                           : static_cast<void>(link_.pop(now));
        if (port_.is_input) return;
        mark_iterations(tally(), edge.words, context_.image.early_words(port_), port_.middle_words,
                        now);
        if (counters().words != port_.needed_words) return;
        tally().finished_at = now + 1;
        context_.scheduler.finish_one();
    }

    Context context_;
    const IoPort& port_;
    LinkQueue& link_;
    ClockDomain& clock_;
    std::deque<Edge> edges_;
    unsigned crossing_words_ = 0;  // In `edges_`.
    bool was_held_up_ = false;
};

AxiStreamPort::AxiStreamPort(const sc_core::sc_module_name& name) : sc_module(name) {
    SC_METHOD(tick);
    sensitive << aclk.pos();
    dont_initialize();
}

AxiStreamPort::~AxiStreamPort() = default;

void AxiStreamPort::attach(const Context& context, IoPortId id, LinkQueue& link,
                           ClockDomain& clock) {
    crossing_ = std::make_unique<Crossing>(context, id, link, clock);
}

void StreamIn::on_edge(Crossing& crossing) {
    const bool moves = tvalid.read() && tready.read();
    crossing.note_edge(moves ? crossing.beat_words() : 0, tlast.read(), tvalid.read() && !moves);
    tready.write(crossing.has_room());
}

void StreamOut::on_edge(Crossing& crossing) {
    crossing.note_edge(tready.read() ? offered_ : 0, false, offered_ == 0);
    const auto [words, is_last] = crossing.next_beat();
    offered_ = words;
    tvalid.write(words > 0);
    tlast.write(is_last);
}

}  // namespace aiestall
