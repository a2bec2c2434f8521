#include "models/ddr/shim_dma.h"

namespace aiestall {

ShimDma::ShimDma(const Context& context, IoPortId id, LinkQueue& link, NocEntry& noc)
    : Agent(AgentId::of(id)),
      context_(context),
      port_(context.image.io_ports[id]),
      link_(link),
      window_(context.image, id, *this, noc),
      early_words_(context.image.early_words(port_)) {
    context.scheduler.add(*this);
    if (!port_.is_input && port_.kind != IoKind::shim_dma) context.scheduler.expect_finish();
}

void ShimDma::request(Cycle now) {
    words_ = 0;
    blocker_ = {};
    retry_at_ = kNever;
    if (!port_.is_input) return look_at_output(now);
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
        const bool ends_descriptor = port_.kind == IoKind::shim_dma && window_.is_done();
        for (unsigned word = 1; word <= words_; ++word)
            link_.push({.last = ends_descriptor && word == words_}, now);
        return;
    }
    for (unsigned word = 0; word < words_; ++word) link_.pop(now);
    if (counters().words - words_ < early_words_) tally().iterations.early = now + 1;
    if (counters().words - words_ < port_.middle_words) tally().iterations.middle = now + 1;
    tally().iterations.latest = now + 1;
    gathered_ += words_ * kWordBytes;
    if (gathered_ < window_.next_bytes()) return;
    gathered_ = 0;
    window_.send(now);
}

}  // namespace aiestall
