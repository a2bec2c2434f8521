#include "models/ddr/burst_window.h"

#include "models/base/random.h"

namespace aiestall {

BurstWindow::BurstWindow(const Image& image, IoPortId port, Agent& owner, NocEntry& noc)
    : traffic_(image.io_ports[port].ddr),
      port_(port),
      owner_(owner),
      noc_(noc),
      access_bytes_(image.io_ports[port].access_bytes()),
      random_(traffic_.rank) {
    plan_next();
}

void BurstWindow::follow(const Descriptor& descriptor) {
    walk_.emplace().begin(
        descriptor, 0,
        std::bit_floor(descriptor.burst > 0 ? std::min(descriptor.burst, traffic_.burst)
                                            : traffic_.burst));
    plan_next();
}

void BurstWindow::describe(Snapshot& snapshot) const {
    const bool is_waiting = std::ranges::any_of(
        bursts_, [&](const Burst& burst) { return burst.back_at > snapshot.now(); });
    snapshot.same(sent_, bursts_.size(), next_bytes_, is_waiting ? snapshot.now() : 0);
}

void BurstWindow::plan_next() {
    if (walk_) {
        offset_ = walk_->address() % traffic_.span;
        next_bytes_ = walk_->done() ? 0 : walk_->visit_words() * kWordBytes;
        if (next_bytes_ > 0) walk_->advance(next_bytes_ / kWordBytes);
        return;
    }
    std::uint64_t bytes = traffic_.burst;
    if (traffic_.pattern == DdrTraffic::Pattern::random) {
        offset_ = next_random(random_) % std::max<DdrAddress>(traffic_.span / bytes, 1) * bytes;
    } else if (traffic_.pattern == DdrTraffic::Pattern::stride) {
        bytes = access_bytes_;
        offset_ = static_cast<DdrAddress>(Wide{sent_} * traffic_.stride % traffic_.span);
    } else {
        offset_ = bytes_sent_ % traffic_.span;
        bytes -= (traffic_.address + offset_) % bytes;  // A burst stays within its aligned block.
    }
    next_bytes_ = static_cast<unsigned>(
        std::min({bytes, traffic_.bytes - bytes_sent_, traffic_.span - offset_}));
}

void BurstWindow::send(Cycle now) {
    const DdrAddress address = traffic_.address + offset_;
    // The stripes of a burst are served side by side, so each controller takes the blame in turn.
    const DdrAddress blamed = address + sent_ * traffic_.interleave % next_bytes_;
    bursts_.push_back({next_bytes_, next_bytes_, traffic_.controller_at(blamed)});
    noc_.submit(*this, sent_++, address, next_bytes_, now);
    bytes_sent_ += next_bytes_;
    plan_next();
}

bool BurstWindow::receive(std::uint64_t burst, unsigned bytes, Cycle cycle) {
    Burst& entry = bursts_[bursts_.size() - (sent_ - burst)];
    entry.bytes_away -= bytes;
    if (entry.bytes_away == 0) entry.back_at = cycle;
    return entry.bytes_away == 0;
}

void BurstWindow::take(unsigned bytes) {
    bursts_.front().bytes_left -= bytes;
    if (bursts_.front().bytes_left == 0) bursts_.pop_front();
}

bool BurstWindow::take_all(Cycle now) {
    const std::size_t before = bursts_.size();
    while (const unsigned bytes = ready_bytes(now)) take(bytes);
    return bursts_.size() < before;
}

}  // namespace aiestall
