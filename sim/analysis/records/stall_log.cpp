#include "sim/analysis/records/stall_log.h"

#include <algorithm>

namespace aiestall {

std::uint64_t stalls_in(const Outcome& outcome) {
    std::uint64_t stalls = 0;
    for (const KernelCounters& kernel : outcome.kernels) {
        for (const CoreState kind : kStallStates) stalls += kernel.stalls[kind];
    }
    for (const auto& entry : outcome.agents) stalls += entry.second.lock_stalls;
    return stalls;
}

std::uint64_t beats_in(const Image& image, const Outcome& outcome) {
    std::uint64_t beats = 0;
    for (const IoPortId id : image.io_ports.ids()) {
        if (has_beats(image.io_ports[id])) beats += outcome.agents.at(AgentId::of(id)).beats;
    }
    return beats;
}

Tile tile_of(const Image& image, AgentId agent) {
    return agent.core() ? image.cores[agent.core()].tile : image.channels[agent.channel()].tile;
}

std::vector<AgentId> agents_by_tile(const Image& image) {
    std::vector<AgentId> agents;
    for (const CoreId id : image.cores.ids()) agents.push_back(AgentId::of(id));
    for (const ChannelId id : image.channels.ids()) agents.push_back(AgentId::of(id));
    std::ranges::stable_sort(agents, {}, [&](AgentId agent) { return tile_of(image, agent); });
    return agents;
}

StallLog::StallLog(const Image& image, std::uint64_t limit, std::uint64_t ddr_window_ns)
    : image_(image),
      peers_(image),
      limit_(limit),
      sources_(image.cores.size() + image.channels.size()),
      blocked_multicasts_(image.junctions.size()),
      bandwidth_(image.device.controllers.size(), ddr_window_ns, most_ddr_windows()),
      wants_stalls_(limit > 0),
      wants_beats_(std::ranges::any_of(image.io_ports, has_beats)) {
    std::uint32_t rank = 0;
    for (const AgentId agent : agents_by_tile(image)) source_of(agent).rank = rank++;
}

bool StallLog::reached(Cycle /*now*/) {
    if (stalls_.size() > rounds_.back()) rounds_.push_back(stalls_.size());
    wants_stalls_ = stalls_.size() < limit_;
    wants_beats_ = wants_beats_ && beats_.size() < limit_;
    return wants_stalls_ || wants_beats_;
}

void StallLog::stall_began(Cycle now, const Stall& stall) {
    if (!wants_stalls_) return;
    Source& source = source_of(stall.agent);
    source.open = stalls_.size();
    source.stall = stall;
    stalls_.push_back({.start = now, .end = now, .rank = source.rank});
}

void StallLog::stall_moved(const Stall& stall) { source_of(stall.agent).stall = stall; }

void StallLog::stall_ended(Cycle now, AgentId agent) {
    Source& source = source_of(agent);
    if (source.open == kClosed) return;
    StallRecord& record = stalls_[std::exchange(source.open, kClosed)];
    record.end = now;
    StallShape shape{source.stall};
    for (Party& party : shape.stall.parties) {
        if (!party.region || image_.regions[party.region].kind != Region::Kind::data) continue;
        const BufferSetId set = image_.buffers[image_.regions[party.region].buffer].set;
        if (image_.sets[set].kind != BufferSet::Kind::system) party.address = 0;
    }
    if (shape.stall.resource) find_far_end(record, shape);
    record.shape = intern(shape, source);
}

std::uint32_t StallLog::intern(const StallShape& shape, Source& source) {
    for (const std::uint32_t recent : source.recent_shapes) {
        if (recent < shapes_.size() && shapes_[recent] == shape) return recent;
    }
    const auto [entry, is_new] = shape_numbers_.try_emplace(shape, shapes_.size());
    if (is_new) shapes_.push_back(shape);
    source.recent_shapes = {entry->second, source.recent_shapes[0]};
    return entry->second;
}

void StallLog::multicast_blocked(Cycle now, JunctionId junction, LinkId branch) {
    multicast_resumed(now, junction);
    BlockedMulticast& blocked = blocked_multicasts_[junction.index];
    blocked = {{branch, now}, blocked.latest};
}

void StallLog::multicast_resumed(Cycle now, JunctionId junction) {
    Cycle& until = blocked_multicasts_[junction.index].latest.until;
    until = std::min(until, now);
}

void StallLog::find_far_end(const StallRecord& record, StallShape& shape) const {
    const auto full_branch = [&](JunctionId junction) {
        const LinkId branch = blocked_multicasts_[junction.index].last_before(record.end).branch;
        return branch ? branch : image_.junctions[junction].outputs.front();
    };
    const auto across = [&](LinkId link, bool downstream) {
        return downstream ? peers_.destination(link, full_branch) : peers_.source(link);
    };
    const Resource resource = shape.stall.resource;
    Peer far = resource.link() ? across(resource.link(), resource.kind == Resource::Kind::room)
                               : peers_.of(resource, shape.stall.agent);
    LinkId starved = resource.kind == Resource::Kind::words ? resource.link() : LinkId{};
    if (!resource.link() && far.agent.channel()) {
        const Channel& channel = image_.channels[far.agent.channel()];
        if (channel.direction == Channel::Direction::s2mm) starved = channel.link;
        far = across(channel.link, channel.direction == Channel::Direction::mm2s);
    }
    for (LinkId link = starved; link && peers_.writer(link).agent.junction() &&
                                peers_.is_relay(peers_.writer(link).agent);) {
        const JunctionId junction = peers_.writer(link).agent.junction();
        const Block& block = blocked_multicasts_[junction.index].last_before(record.end);
        if (block.branch && block.branch != link && block.until > record.start)
            shape.held_by = across(block.branch, true);
        link = image_.junctions[junction].inputs.front();
    }
    shape.far_end = far;
    shape.far_core = far.agent.core();
    if (!far.agent.channel()) return;
    const std::vector<Task>& tasks = image_.channels[far.agent.channel()].tasks;
    if (tasks.empty() || !tasks.front().chain.front().acquire) return;
    shape.far_core = peers_.of(Resource::lock(tasks.front().chain.front().acquire->lock), far.agent)
                         .agent.core();
}

void StallLog::beat(Cycle now, IoPortId port, Picoseconds time, bool last) {
    if (wants_beats_) beats_.push_back({now, time, port, last});
}

void StallLog::close() {
    rounds_.push_back(stalls_.size());
    for (std::size_t round = 1; round < rounds_.size(); ++round) {
        std::sort(stalls_.data() + rounds_[round - 1], stalls_.data() + rounds_[round],
                  [](const StallRecord& one, const StallRecord& other) {
                      return std::pair(one.start, one.rank) < std::pair(other.start, other.rank);
                  });
    }
    std::ranges::sort(beats_, {},
                      [](const BeatRecord& beat) { return std::pair(beat.cycle, beat.port); });
    if (stalls_.size() > limit_) stalls_.resize(limit_);
    if (beats_.size() > limit_) beats_.resize(limit_);
    number_shapes();
    std::uint64_t of_cores = 0;
    std::uint64_t of_channels = 0;
    for (StallRecord& record : stalls_)
        record.number = ++(shape_of(record).stall.agent.core() ? of_cores : of_channels);
}

void StallLog::number_shapes() {
    constexpr std::uint32_t kUnused = ~std::uint32_t{0};
    std::vector<std::uint32_t> numbers(shapes_.size(), kUnused);
    std::vector<StallShape> used;
    for (StallRecord& record : stalls_) {
        std::uint32_t& number = numbers[record.shape];
        if (number == kUnused) {
            number = static_cast<std::uint32_t>(used.size());
            used.push_back(shapes_[record.shape]);
        }
        record.shape = number;
    }
    shapes_ = std::move(used);
    shape_numbers_.clear();
}

}  // namespace aiestall
