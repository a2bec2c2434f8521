#pragma once

#include <deque>

#include "models/base/image.h"
#include "models/clock/agent.h"
#include "models/tile/address_walk.h"

namespace aiestall {

class BurstWindow;

/// Where a port's bursts enter the NoC.
class NocEntry {
public:
    virtual ~NocEntry() = default;
    virtual void submit(BurstWindow& window, std::uint64_t burst, DdrAddress address,
                        unsigned bytes, Cycle now) = 0;
};

/// Cuts a port's traffic into bursts, and keeps those that are outstanding in order.
class BurstWindow {
public:
    BurstWindow(const Image& image, IoPortId port, Agent& owner, NocEntry& noc);

    [[nodiscard]] IoPortId port() const { return port_; }
    [[nodiscard]] Agent& owner() const { return owner_; }

    /// From now on the bursts are those of `descriptor`, which must outlive them.
    void follow(const Descriptor& descriptor);
    /// The size of the next burst; 0 after the last.
    [[nodiscard]] unsigned next_bytes() const { return next_bytes_; }
    [[nodiscard]] bool can_send() const {
        return next_bytes_ > 0 && bursts_.size() < traffic_.outstanding;
    }
    void send(Cycle now);

    /// Part of a burst is back, as from `cycle`. Returns whether that was all of it.
    bool receive(std::uint64_t burst, unsigned bytes, Cycle cycle);
    /// What is left of the oldest burst, if all of it is back by `now`.
    [[nodiscard]] unsigned ready_bytes(Cycle now) const {
        return !is_empty() && bursts_.front().back_at <= now ? bursts_.front().bytes_left : 0;
    }
    /// The oldest burst stops being outstanding with the last of its bytes.
    void take(unsigned bytes);
    /// Takes every burst that is back. Returns whether there was one.
    bool take_all(Cycle now);

    /// It recurs only while DDR has nothing to do for it.
    void describe(Snapshot& snapshot) const;

    [[nodiscard]] bool is_empty() const { return bursts_.empty(); }
    [[nodiscard]] bool is_done() const { return is_empty() && next_bytes_ == 0; }
    /// The controller of the oldest burst.
    [[nodiscard]] Resource awaited() const { return Resource::data_of(bursts_.front().controller); }

private:
    struct Burst {
        unsigned bytes_left = 0;
        unsigned bytes_away = 0;
        ControllerId controller;
        Cycle back_at = kNever;
    };

    void plan_next();

    const DdrTraffic& traffic_;
    IoPortId port_;
    Agent& owner_;
    NocEntry& noc_;
    unsigned access_bytes_;  // Of a strided port.
    std::deque<Burst> bursts_;
    std::uint64_t sent_ = 0;
    std::uint64_t bytes_sent_ = 0;
    DdrAddress offset_ = 0;
    unsigned next_bytes_ = 0;
    std::uint64_t random_;
    std::optional<AddressWalk> walk_;
};

}  // namespace aiestall
