#include "models/stream/multicast_agent.h"

namespace aiestall {

MulticastAgent::MulticastAgent(const Context& context, JunctionId id, LinkQueue& input,
                               std::vector<LinkQueue*> outputs)
    : Agent(AgentId::of(id)),
      input_(input),
      outputs_(std::move(outputs)),
      junction_(context.image.junctions[id]),
      scheduler_(context.scheduler),
      probe_(context.probe),
      rate_(context.image.links[junction_.inputs.front()].words_per_cycle) {
    context.scheduler.add(*this);
    input.set_flow_reader(*this);
}

void MulticastAgent::leave(Cycle now) {
    tally().words += rate_ * (now - std::exchange(in_flow_since_, kNever));
    scheduler_.wake(*this, now);
}

void MulticastAgent::request(Cycle now) {
    if (in_flow_since_ != kNever) return;
    retry_at_ = kNever;
    words_ = input_.arrived(now, rate_);
    if (words_ == 0) {
        blocker_ = Resource::words_in(junction_.inputs.front());
        retry_at_ = input_.await_words(*this, 1);
    }
    for (std::size_t branch = 0; branch < outputs_.size() && words_ > 0; ++branch) {
        words_ = std::min(words_, outputs_[branch]->room());
        if (words_ > 0) continue;
        blocker_ = Resource::room_in(junction_.outputs[branch]);
        outputs_[branch]->await_room(*this);
    }
}

Cycle MulticastAgent::commit(Cycle now) {
    if (in_flow_since_ != kNever) return kNever;
    if (probe_ != nullptr && waiting_for().kind == Resource::Kind::room && words_ > 0) {
        scheduler_.count_report();
        probe_->multicast_resumed(now, id().junction());
    }
    if (words_ == 0) {
        const bool is_news = blocker_.kind == Resource::Kind::room && blocker_ != waiting_for();
        if (is_news && probe_ != nullptr) {
            scheduler_.count_report();
            probe_->multicast_blocked(now, id().junction(), blocker_.link());
        }
        wait_for(blocker_, now);
        return retry_at_;
    }
    work(now);
    tally().words += words_;
    for (unsigned count = 0; count < words_; ++count) {
        const Word word = input_.pop(now);
        for (LinkQueue* output : outputs_) output->push(word, now);
    }
    return now + 1;
}

}  // namespace aiestall
