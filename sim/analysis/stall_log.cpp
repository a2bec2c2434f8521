#include "sim/analysis/stall_log.h"

#include <algorithm>

namespace aiestall {

Tile tile_of(const Image& image, AgentId agent) {
    return agent.core() ? image.cores[agent.core()].tile : image.channels[agent.channel()].tile;
}

// Events of one cycle come in no fixed order, so all of the last cycle's are kept until `close`.
void StallLog::stall_began(Cycle now, const Stall& stall) {
    ++stalls_seen_;
    if (stalls_.size() >= limit_ && (stalls_.empty() || stalls_.back().start != now)) return;
    open_[stall.agent] = &stalls_.emplace_back(StallRecord{stall, now, now});
    ++open_count_;
}

void StallLog::stall_moved(const Stall& stall) {
    if (StallRecord* record = open_[stall.agent]) record->stall = stall;
}

void StallLog::stall_ended(Cycle now, AgentId agent) {
    if (open_count_ == 0) return;
    StallRecord* record = std::exchange(open_[agent], nullptr);
    if (record == nullptr) return;
    record->end = now;
    --open_count_;
    if (record->stall.resource) find_far_end(*record);
}

void StallLog::fork_blocked(Cycle now, ForkId fork, LinkId branch) {
    BlockedFork& blocked = blocked_forks_[fork.index];
    blocked = {branch, now, blocked.latest};
}

void StallLog::find_far_end(StallRecord& record) const {
    const auto full_branch = [&](ForkId fork) {
        const BlockedFork& blocked = blocked_forks_[fork.index];
        const LinkId branch = blocked.since < record.end ? blocked.latest : blocked.before;
        return branch ? branch : image_.forks[fork].outputs.front();
    };
    const auto across = [&](LinkId link, bool downstream) {
        return downstream ? peers_.destination(link, full_branch) : peers_.source(link);
    };
    const Resource resource = record.stall.resource;
    Peer far = resource.link() ? across(resource.link(), resource.kind == Resource::Kind::room)
                               : peers_.of(resource, record.stall.agent);
    if (!resource.link() && far.agent.channel()) {
        const Channel& channel = image_.channels[far.agent.channel()];
        far = across(channel.link, channel.direction == Channel::Direction::mm2s);
    }
    record.far_end = far;
    record.far_core = far.agent.core();
    if (!far.agent.channel()) return;
    const std::vector<Task>& tasks = image_.channels[far.agent.channel()].tasks;
    if (tasks.empty() || !tasks.front().chain.front().acquire) return;
    record.far_core =
        peers_.of(Resource::lock(tasks.front().chain.front().acquire->lock), far.agent)
            .agent.core();
}

void StallLog::beat(Cycle now, IoPortId port, Picoseconds time, bool last) {
    ++beats_seen_;
    if (beats_.size() >= limit_ && (beats_.empty() || beats_.back().cycle != now)) return;
    beats_.push_back({now, time, port, last});
}

void StallLog::close() {
    std::ranges::sort(stalls_, {}, [&](const StallRecord& record) {
        return std::tuple(record.start, tile_of(image_, record.stall.agent), record.stall.agent);
    });
    std::ranges::sort(beats_, {},
                      [](const BeatRecord& beat) { return std::pair(beat.cycle, beat.port); });
    if (stalls_.size() > limit_) stalls_.resize(limit_);
    if (beats_.size() > limit_) beats_.resize(limit_);
    std::uint64_t of_cores = 0;
    std::uint64_t of_channels = 0;
    for (StallRecord& record : stalls_)
        record.number = ++(record.stall.agent.core() ? of_cores : of_channels);
}

}  // namespace aiestall
