#pragma once

#include <deque>
#include <map>
#include <utility>

#include "models/base/peers.h"
#include "models/base/probe.h"
#include "sim/analysis/ddr/bandwidth_log.h"
#include "sim/engine/outcome.h"

namespace aiestall {

inline constexpr std::uint64_t kDefaultMaxRecords = 1'000'000;

/// All of a stall but its time. A loop stalls the same way over and over, so records share these.
struct StallShape {
    Stall stall;  ///< A party has an address only in system memory.
    // The other end of the net or the buffer, when the stall ended.
    Peer far_end;
    CoreId far_core;  ///< That end itself, or the core whose buffers it serves.
    Peer held_by;     ///< For a starved receiver of a multicast, the one whose branch was full.

    auto operator<=>(const StallShape&) const = default;
};

struct StallRecord {
    Cycle start = 0;
    Cycle end = 0;
    std::uint64_t number = 0;  ///< From 1. DMA channels have a counter of their own.
    std::uint32_t shape = 0;
    std::uint32_t rank = 0;  ///< Its agent's, in the order of columns and rows.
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
    StallLog(const Image& image, std::uint64_t limit, std::uint64_t ddr_window_ns = 0);

    bool reached(Cycle now) override;
    void stall_began(Cycle now, const Stall& stall) override;
    void stall_moved(const Stall& stall) override;
    void stall_ended(Cycle now, AgentId agent) override;
    void multicast_blocked(Cycle now, JunctionId junction, LinkId branch) override;
    void multicast_resumed(Cycle now, JunctionId junction) override;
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
    [[nodiscard]] const std::vector<StallRecord>& stalls() const { return stalls_; }
    /// In the order of their first records.
    [[nodiscard]] const std::vector<StallShape>& shapes() const { return shapes_; }
    [[nodiscard]] const StallShape& shape_of(const StallRecord& record) const {
        return shapes_[record.shape];
    }
    [[nodiscard]] const std::deque<BeatRecord>& beats() const { return beats_; }

private:
    static constexpr std::size_t kClosed = ~std::size_t{0};
    struct Source {
        std::uint32_t rank = 0;
        std::size_t open = kClosed;  // The record of the stall that it is in.
        Stall stall;
        std::array<std::uint32_t, 2> recent_shapes{};
    };
    struct Block {
        LinkId branch;
        Cycle since = 0;
        Cycle until = kNever;
    };
    /// The branch that held a junction up last, and the one before: a stall that ends in the same
    /// cycle must not depend on which of the two is reported first.
    struct BlockedMulticast {
        Block latest;
        Block before;

        [[nodiscard]] const Block& last_before(Cycle end) const {
            return latest.since < end ? latest : before;
        }
    };

    [[nodiscard]] Source& source_of(AgentId agent) {
        return sources_[agent.core() ? agent.index : image_.cores.size() + agent.index];
    }
    void find_far_end(const StallRecord& record, StallShape& shape) const;
    [[nodiscard]] std::uint32_t intern(const StallShape& shape, Source& source);
    void number_shapes();

    const Image& image_;
    Peers peers_;
    std::uint64_t limit_;
    std::vector<Source> sources_;
    std::vector<BlockedMulticast> blocked_multicasts_;
    BandwidthLog bandwidth_;
    std::vector<StallRecord> stalls_;
    std::vector<StallShape> shapes_;
    std::map<StallShape, std::uint32_t> shape_numbers_;
    std::deque<BeatRecord> beats_;
    // All that comes within a round is kept until `close`, since it comes in no fixed order.
    bool wants_stalls_;
    bool wants_beats_;
    std::vector<std::size_t> rounds_{0};  // Where each one's stalls start.
};

/// Only an output PLIO's beats are recorded.
[[nodiscard]] inline bool has_beats(const IoPort& port) {
    return !port.is_input && !port.uses_ddr();
}
/// How many records a log with no limit would have.
[[nodiscard]] std::uint64_t stalls_in(const Outcome& outcome);
[[nodiscard]] std::uint64_t beats_in(const Image& image, const Outcome& outcome);

/// Of a core or a DMA channel.
[[nodiscard]] Tile tile_of(const Image& image, AgentId agent);
/// The cores and the DMA channels by column and row, a tile's core first.
[[nodiscard]] std::vector<AgentId> agents_by_tile(const Image& image);

}  // namespace aiestall
