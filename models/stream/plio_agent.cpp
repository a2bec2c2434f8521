#include "models/stream/plio_agent.h"

namespace aiestall {

void mark_iterations(AgentCounters& counters, unsigned words, Words early, Words middle,
                     Cycle now) {
    const auto has_reached = [&](Words mark) {
        return counters.words - words < mark && counters.words >= mark;
    };
    if (has_reached(early)) counters.iterations.early = now + 1;
    if (has_reached(middle)) counters.iterations.middle = now + 1;
    counters.iterations.latest = now + 1;
}

PlioAgent::PlioAgent(const Context& context, IoPortId id, LinkQueue& link)
    : Agent(AgentId::of(id)),
      context_(context),
      plio_(context.image.io_ports[id]),
      link_(link),
      ratio_(context.image.device.clock, plio_.clock),
      early_words_(context.image.early_words(plio_)) {
    context.scheduler.add(*this);
    if (plio_.is_input) {
        run_ = {.beats = kEndless, .words = plio_.beat_words};
        if (plio_.supply) pattern_ = pattern_of(*plio_.supply);
        if (plio_.supply) open_run(0);
    } else if (plio_.needed_words == Words{0}) {
        tally().finished_at = 0;
    } else if (plio_.needed_words) {
        context.scheduler.expect_finish();
    }
}

void PlioAgent::request(Cycle now) {
    beat_words_ = 0;
    retry_at_ = kNever;
    if (counters().finished_at) return;
    if (now > edge_cycle_) skip_edges(ratio_.first_edge_from(now) - edge_);
    if (now < edge_cycle_) {
        retry_at_ = edge_cycle_;
    } else if (plio_.is_input) {
        offer_beat();
    } else {
        expect_beat(now);
    }
    if (now == edge_cycle_ && beat_words_ == 0) {
        wait_for(plio_.is_input ? Resource::room_in(plio_.link) : Resource::words_in(plio_.link),
                 now);
    }
}

void PlioAgent::offer_beat() {
    if (link_.room() >= run_.words) {
        beat_words_ = run_.words;
    } else {
        link_.await_room(*this);
    }
}

void PlioAgent::expect_beat(Cycle now) {
    const Words left = plio_.needed_words.value_or(kEndless) - counters().words;
    auto wanted = static_cast<unsigned>(std::min<Words>(plio_.beat_words, left));
    for (unsigned word = 0; word < std::min(wanted, link_.size()); ++word) {
        if (link_.peek(word).last) wanted = word + 1;  // TLAST ends a beat early.
    }
    const Cycle complete = link_.await_words(*this, wanted);
    if (complete <= now) {
        beat_words_ = wanted;
    } else {
        retry_at_ = complete;
    }
}

Cycle PlioAgent::commit(Cycle now) {
    if (beat_words_ == 0) return retry_at_;
    work(now);
    tally().count_beat(beat_words_ * kWordBytes);
    if (counters().beats == 1) tally().first_beat_ps = plio_.clock.time_of(edge_);
    last_beat_edge_ = edge_;
    skip_edges(1);
    if (plio_.is_input) {
        send_beat(now);
    } else {
        take_beat(now);
    }
    return counters().finished_at ? kNever : edge_cycle_;
}

void PlioAgent::send_beat(Cycle now) {
    for (unsigned word = 1; word <= beat_words_; ++word) {
        link_.push(
            {run_.last && word == beat_words_, run_.packet && word == 1 ? run_.packet.index : 0},
            now);
    }
    if (plio_.supply && --run_.beats == 0) open_run(now + 1);
}

void PlioAgent::take_beat(Cycle now) {
    bool last = false;
    for (unsigned word = 0; word < beat_words_; ++word) last = link_.pop(now).last;
    AgentCounters& counters = tally();
    if (context_.probe != nullptr) {
        context_.scheduler.count_report();
        context_.probe->beat(now, id().io(), plio_.clock.time_of(last_beat_edge_), last);
    }
    mark_iterations(counters, beat_words_, early_words_, plio_.middle_words, now);
    if (plio_.back_pressure.every > 0 && counters.beats % plio_.back_pressure.every == 0)
        skip_edges(plio_.back_pressure.cycles);
    if (counters.words == plio_.needed_words) {
        counters.finished_at = now + 1;
        context_.scheduler.finish_one();
    }
}

void PlioAgent::open_run(Cycle now) {
    run_ = {};
    while (run_.beats == 0) {
        if (next_run_ == plio_.supply->size() && ++supply_passes_ < plio_.supply_passes)
            next_run_ = 0;
        if (next_run_ == plio_.supply->size()) {
            tally().finished_at = now;
            return;
        }
        run_ = (*plio_.supply)[next_run_++];
        skip_edges(run_.pause);
    }
}

void PlioAgent::close(Cycle end) {
    Agent::close(end);
    tally().last_beat_ps = plio_.clock.time_of(last_beat_edge_);
}

void PlioAgent::describe(Snapshot& snapshot) {
    Agent::describe(snapshot);
    if (counters().finished_at) return;
    const Cycle now = snapshot.now();
    // An edge that has passed is replaced by the next when the port wakes.
    const bool has_passed = edge_cycle_ < now;
    snapshot.same(ratio_.phase_of(now), has_passed,
                  has_passed ? 0 : edge_ - ratio_.first_edge_from(now));
    snapshot.stamp(edge_cycle_);
    snapshot.counter(edge_);
    snapshot.counter(last_beat_edge_);
    if (plio_.is_input) return describe_supply(snapshot);
    if (plio_.back_pressure.every > 0) snapshot.same(counters().beats % plio_.back_pressure.every);
    snapshot.stop_short_of(early_words_, counters().words);
    snapshot.stop_short_of(plio_.middle_words, counters().words);
    // The last beat may be a short one.
    if (const std::optional<Words> needed = plio_.needed_words)
        snapshot.stop_short_of(*needed, counters().words + plio_.beat_words - 1);
    snapshot.same(counters().words + plio_.beat_words > plio_.needed_words.value_or(kEndless));
}

// A file is either long runs, whose beats are counted down, or a pattern of short ones.
void PlioAgent::describe_supply(Snapshot& snapshot) {
    if (!plio_.supply) return;
    constexpr std::uint64_t kLongRun = 4096;
    const bool has_pattern =
        pattern_.period > 0 && next_run_ > pattern_.first && next_run_ <= pattern_.end;
    if (run_.beats > kLongRun || (!has_pattern && plio_.supply_passes == 1)) {
        snapshot.same(0, next_run_, supply_passes_);
        snapshot.countdown(run_.beats);
    } else if (has_pattern && (plio_.supply_passes == 1 || pattern_.end > kLongRun)) {
        snapshot.same(1, next_run_ % pattern_.period, supply_passes_, run_.beats);
        snapshot.counter(next_run_);
        snapshot.stop_short_of(pattern_.end + 1, next_run_);
    } else {
        snapshot.same(2, next_run_, run_.beats);
        snapshot.counter(supply_passes_);
        snapshot.stop_short_of(plio_.supply_passes, supply_passes_);
    }
}

PlioAgent::Pattern PlioAgent::pattern_of(const std::vector<BeatRun>& runs) {
    // The first run lacks its pause and the last may be short, so the search starts in the middle.
    constexpr std::size_t kLongestPattern = 256;
    const std::size_t middle = runs.size() / 2;
    Pattern best;
    for (std::size_t period = 1; period <= std::min(kLongestPattern, runs.size() / 8); ++period) {
        Pattern found{middle, middle + period, period};
        while (found.first > 0 && runs[found.first - 1] == runs[found.first - 1 + period])
            --found.first;
        while (found.end < runs.size() && runs[found.end] == runs[found.end - period]) ++found.end;
        if (found.end - found.first > std::max<std::uint64_t>(best.end - best.first, 4 * period))
            best = found;
        if (2 * (best.end - best.first) > runs.size()) break;
    }
    return best;
}

void PlioAgent::skip_edges(std::uint64_t edges) {
    edge_ += edges;
    edge_cycle_ = ratio_.cycle_of(edge_);
}

}  // namespace aiestall
