#pragma once

#include <deque>
#include <map>
#include <utility>

#include "models/base/peers.h"
#include "models/base/probe.h"
#include "sim/analysis/bandwidth_log.h"

namespace aiestall {

inline constexpr std::uint64_t kDefaultMaxRecords = 1'000'000;

struct StallRecord {
    Stall stall;
    Cycle start = 0;
    Cycle end = 0;
    std::uint64_t number = 0;  ///< From 1. DMA channels have a counter of their own.
    // The other end of the net or the buffer, when the stall ended.
    Peer far_end;
    CoreId far_core;  ///< That end itself, or the core whose buffers it serves.
};

struct BeatRecord {
    Cycle cycle = 0;
    Picoseconds time = 0;
    IoPortId port;
    bool last = false;
};

/// Keeps the first stalls of a run, and its first beats, up to a limit on each.
class StallLog final : public Probe {
public:
    /// A `ddr_window_ns` of 0 stands for the default.
    StallLog(const Image& image, std::uint64_t limit, std::uint64_t ddr_window_ns = 0)
        : image_(image),
          peers_(image),
          limit_(limit),
          blocked_forks_(image.forks.size()),
          bandwidth_(image.device.controllers.size(), ddr_window_ns, most_ddr_windows()) {}

    void stall_began(Cycle now, const Stall& stall) override;
    void stall_moved(const Stall& stall) override;
    void stall_ended(Cycle now, AgentId agent) override;
    void fork_blocked(Cycle now, ForkId fork, LinkId branch) override;
    void ddr_column(Picoseconds time, ControllerId controller, bool writes) override {
        bandwidth_.add(time, controller, writes);
    }
    void beat(Cycle now, IoPortId port, Picoseconds time, bool last) override;

    /// Call once, after the run. Numbers the stalls by start, then by column and row.
    void close();

    [[nodiscard]] const BandwidthLog& bandwidth() const { return bandwidth_; }
    [[nodiscard]] std::uint64_t most_ddr_windows() const {
        return std::max(limit_, kDefaultMaxRecords);
    }
    [[nodiscard]] const Peers& peers() const { return peers_; }
    [[nodiscard]] const std::deque<StallRecord>& stalls() const { return stalls_; }
    [[nodiscard]] const std::deque<BeatRecord>& beats() const { return beats_; }
    [[nodiscard]] std::uint64_t stalls_left_out() const { return stalls_seen_ - stalls_.size(); }
    [[nodiscard]] std::uint64_t beats_left_out() const { return beats_seen_ - beats_.size(); }

private:
    /// The branch that held a fork up last, and the one before: a stall that ends in the same cycle
    /// must not depend on which of the two is reported first.
    struct BlockedFork {
        LinkId latest;
        Cycle since = 0;
        LinkId before;
    };

    void find_far_end(StallRecord& record) const;

    const Image& image_;
    Peers peers_;
    std::uint64_t limit_;
    std::vector<BlockedFork> blocked_forks_;
    BandwidthLog bandwidth_;
    std::deque<StallRecord> stalls_;
    std::deque<BeatRecord> beats_;
    std::map<AgentId, StallRecord*> open_;
    std::size_t open_count_ = 0;
    std::uint64_t stalls_seen_ = 0;
    std::uint64_t beats_seen_ = 0;
};

/// Of a core or a DMA channel.
[[nodiscard]] Tile tile_of(const Image& image, AgentId agent);

}  // namespace aiestall
