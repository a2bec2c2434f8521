#include "models/stream/steady_flow.h"

namespace aiestall {
namespace {

constexpr Cycle kShortestWorthIt = 8;
constexpr std::uint64_t kShortestPause = 2;
constexpr std::uint64_t kLongestPause = 64;

}  // namespace

SteadyFlow::SteadyFlow(Scheduler& scheduler, FlowPart& source, LinkQueue& link)
    : scheduler_(scheduler), first_link_(link), parts_{&source} {
    scheduler.add_shortcut(*this);
}

bool SteadyFlow::find_parts(LinkQueue& link) {
    links_.push_back(&link);
    FlowPart* reader = link.flow_reader();
    if (reader == nullptr || link.rate() != first_link_.rate()) return false;
    parts_.push_back(reader);
    return std::ranges::all_of(reader->branches(),
                               [&](LinkQueue* branch) { return find_parts(*branch); });
}

void SteadyFlow::review(Cycle now) {
    if (since_ != kNever) return settle(now);
    if (links_.empty() && (!scheduler_.leeway.flows || !find_parts(first_link_))) {
        beats_to_try_ = kEndless;
        return;
    }
    try_to_begin(now);
}

void SteadyFlow::try_to_begin(Cycle now) {
    beats_to_try_ = kShortestPause + pause_;
    const unsigned words = first_link_.rate();
    if (!std::ranges::all_of(links_, [&](const LinkQueue* link) { return link->is_steady(now); }) ||
        !std::ranges::all_of(parts_,
                             [&](const FlowPart* part) { return part->keeps_pace(words, now); })) {
        pause_ = std::min(pause_ + 1, kLongestPause);
        return;
    }
    since_ = now;
    for (FlowPart* part : parts_) part->join(*this, now);
}

void SteadyFlow::settle(Cycle now) {
    if (since_ == kNever) return;
    const Cycle cycles = now - std::exchange(since_, kNever);
    for (LinkQueue* link : links_) link->pass_steadily(cycles);
    for (FlowPart* part : parts_) part->leave(now);
    ends_ = false;
    pause_ = cycles >= kShortestWorthIt ? 0 : std::min(2 * pause_ + 4, kLongestPause);
    beats_to_try_ = kShortestPause + pause_;
}

}  // namespace aiestall
