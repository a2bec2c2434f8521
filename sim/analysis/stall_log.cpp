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
}

void StallLog::beat(Cycle now, PlioId port, Picoseconds time, bool last) {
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
