#include "models/ddr/shim_dma.h"

namespace aiestall {

ShimDma::ShimDma(const Context& context, IoPortId id, LinkQueue& link, NocEntry& noc)
    : Agent(AgentId::of(id)),
      context_(context),
      port_(context.image.io_ports[id]),
      link_(link),
      window_(context.image, id, *this, noc),
      early_words_(context.image.early_words(port_)),
      flow_end_(context.scheduler, *this) {
    context.scheduler.add(*this);
    FlowPart& part = *this;
    if (port_.is_input) flow_.emplace(context.scheduler, part, link);
    if (!port_.is_input && port_.kind != IoKind::shim_dma) context.scheduler.expect_finish();
}

bool ShimDma::keeps_pace(unsigned words, Cycle now) const {
    return words == port_.beat_words && !waiting_for() &&
           window_.ready_bytes(now) >= port_.beat_bytes();
}

void ShimDma::catch_up(Cycle now) {
    const Cycle beats = flow_end_.beats_before(now);
    if (beats == 0) return;
    const auto bytes = static_cast<unsigned>(beats * port_.beat_bytes());
    tally().beats += beats - 1;
    tally().count_beat(bytes, context_.image.device.clock.time_of(now - 1));
    window_.take(bytes);
}

void ShimDma::leave(Cycle now) {
    catch_up(now);
    flow_end_.leave(now);
}

void ShimDma::request(Cycle now) {
    words_ = 0;
    blocker_ = {};
    retry_at_ = kNever;
    if (!port_.is_input) return look_at_output(now);
    if (flow_end_.is_in_flow()) {
        catch_up(now);
        words_ = port_.beat_words;
        return;
    }
    const unsigned ready = window_.ready_bytes(now) / kWordBytes;
    words_ = std::min({ready, port_.beat_words, link_.room()});
    if (words_ > 0 || window_.is_empty()) return;
    blocker_ = ready == 0 ? window_.awaited() : Resource::room_in(port_.link);
    if (ready > 0) link_.await_room(*this);
}

void ShimDma::look_at_output(Cycle now) {
    if (window_.take_all(now)) {
        tally().last_beat_ps = context_.image.device.clock.time_of(now);
    }
    if (!window_.can_send()) {
        if (!window_.is_empty()) blocker_ = window_.awaited();
        return;
    }
    words_ = link_.arrived(
        now, std::min(port_.beat_words, (window_.next_bytes() - gathered_) / kWordBytes));
    if (words_ > 0) return;
    blocker_ = Resource::words_in(port_.link);
    retry_at_ = link_.await_words(*this, 1);
}

Cycle ShimDma::transfer(Cycle now) {
    wait_for(blocker_, now);
    if (words_ > 0) move_words(now);
    const bool asks = port_.is_input && window_.can_send();
    if (asks) window_.send(now);
    if (flow_end_.is_in_flow())
        return flow_end_.sleep(now, window_.ready_bytes(now + 1) / port_.beat_bytes(),
                               window_.can_send() ? 0 : kNever);
    return words_ > 0 || asks ? now + 1 : retry_at_;
}

Cycle ShimDma::commit(Cycle now) {
    if (counters().finished_at) return kNever;
    const Cycle next = transfer(now);
    if (!window_.is_done()) return next;
    tally().finished_at = now + 1;
    if (!port_.is_input) context_.scheduler.finish_one();
    return kNever;
}

void ShimDma::describe(Snapshot& snapshot) {
    Agent::describe(snapshot);
    snapshot.same(counters().words);
    window_.describe(snapshot);
}

void ShimDma::move_words(Cycle now) {
    tally().count_beat(words_ * kWordBytes, context_.image.device.clock.time_of(now));
    if (port_.is_input) {
        window_.take(words_ * kWordBytes);
        if (flow_end_.is_in_flow()) return;
        if (words_ == port_.beat_words) flow_->note_beat();
        const bool ends_descriptor = port_.kind == IoKind::shim_dma && window_.is_done();
        for (unsigned word = 1; word <= words_; ++word)
            link_.push({.last = ends_descriptor && word == words_}, now);
        return;
    }
    for (unsigned word = 0; word < words_; ++word) link_.pop(now);
    if (counters().words - words_ < early_words_) tally().iterations.early = now + 1;
    if (counters().words - words_ < port_.middle_words) tally().iterations.middle = now + 1;
    if (counters().words - words_ < port_.needed_words.value_or(kEndless))
        tally().iterations.latest = now + 1;
    gathered_ += words_ * kWordBytes;
    if (gathered_ < window_.next_bytes()) return;
    gathered_ = 0;
    window_.send(now);
}

}  // namespace aiestall
