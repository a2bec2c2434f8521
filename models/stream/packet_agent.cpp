#include "models/stream/packet_agent.h"

#include <algorithm>

namespace aiestall {

PacketAgent::PacketAgent(const Context& context, JunctionId id, std::vector<LinkQueue*> inputs,
                         std::vector<LinkQueue*> outputs)
    : Agent(AgentId::of(id)),
      image_(context.image),
      junction_(image_.junctions[id]),

      inputs_(std::move(inputs)),
      outputs_(std::move(outputs)),
      rate_(image_.links[junction_.inputs.front()].words_per_cycle),
      served_last_(inputs_.size() - 1) {
    context.scheduler.add(*this);
    for (const auto& route : junction_.arbiter->routes) tally().holds.push_back({route.first});
}

void PacketAgent::request(Cycle now) {
    next_in_turn_.reset();
    words_ = 0;
    retry_at_ = kNever;
    blocker_ = Resource::words_in(junction_.inputs[(served_last_ + 1) % inputs_.size()]);
    for (std::size_t turn = 1; turn <= inputs_.size() - (packet_ ? 1 : 0); ++turn) {
        const std::size_t input = (served_last_ + turn) % inputs_.size();
        const Cycle arrival = inputs_[input]->await_words(*this, 1);
        if (arrival > now) {
            retry_at_ = std::min(retry_at_, arrival);
        } else if (!next_in_turn_) {
            next_in_turn_ = input;
        }
    }
    if (packet_) look_at_packet(now);
}

void PacketAgent::look_at_packet(Cycle now) {
    LinkQueue& input = *inputs_[served_last_];
    words_ = input.arrived(now, header_drops_ != 0 ? 1 : rate_);
    if (words_ == 0) {
        blocker_ = Resource::words_in(junction_.inputs[served_last_]);
        retry_at_ = std::min(retry_at_, input.await_words(*this, 1));
    }
    for (unsigned word = 0; word < words_; ++word) {
        if (input.peek(word).last) words_ = word + 1;
    }
    for (std::size_t branch = 0; branch < outputs_.size() && words_ > 0; ++branch) {
        if (((route_ & ~header_drops_) >> branch & 1U) == 0) continue;
        words_ = std::min(words_, outputs_[branch]->room());
        if (words_ > 0) continue;
        blocker_ = Resource::room_in(junction_.outputs[branch]);
        outputs_[branch]->await_room(*this);
    }
}

Cycle PacketAgent::commit(Cycle now) {
    // Where packets part, one that cannot go on also stops those behind it.
    const bool stops_its_link = words_ == 0 && outputs_.size() > 1 &&
                                junction_.arbiter->routes.size() > 1 &&
                                blocker_.kind == Resource::Kind::room;
    note_hold(next_in_turn_ || stops_its_link ? packet_ : FlowId{}, now);
    if (!packet_ && next_in_turn_) {
        grant(*next_in_turn_);
    } else if (words_ > 0) {
        pass_words(now);
    } else {
        wait_for(blocker_, now);
        return retry_at_;
    }
    work(now);
    return now + 1;
}

void PacketAgent::grant(std::size_t input) {
    if (waiting_for()) recast_wait(Resource::words_in(junction_.inputs[input]));
    served_last_ = input;
    packet_ = FlowId{inputs_[input]->peek(0).packet};
    route_ = junction_.arbiter->routes.at(packet_);
    header_drops_ =
        image_.flows[packet_].keeps_header ? 0 : route_ & junction_.arbiter->sink_outputs;
}

void PacketAgent::pass_words(Cycle now) {
    tally().words += words_;
    for (unsigned count = 0; count < words_; ++count) {
        const Word word = inputs_[served_last_]->pop(now);
        if (word.last) packet_ = {};
        const std::uint32_t branches = route_ & ~std::exchange(header_drops_, 0);
        for (std::size_t branch = 0; branch < outputs_.size(); ++branch) {
            if ((branches >> branch & 1U) != 0) outputs_[branch]->push(word, now);
        }
    }
}

void PacketAgent::note_hold(FlowId flow, Cycle now) {
    if (flow == holding_up_) return;
    if (holding_up_)
        std::ranges::find(tally().holds, holding_up_, &PacketHold::flow)->cycles +=
            now - holding_up_since_;
    holding_up_ = flow;
    holding_up_since_ = now;
}

void PacketAgent::close(Cycle end) {
    Agent::close(end);
    note_hold({}, end);
    tally().open_packet = packet_;
}

void PacketAgent::describe(Snapshot& snapshot) {
    Agent::describe(snapshot);
    snapshot.same(served_last_, packet_.index, header_drops_, holding_up_.index);
    snapshot.stamp(holding_up_since_);
    for (PacketHold& hold : tally().holds) snapshot.counter(hold.cycles);
}

}  // namespace aiestall
