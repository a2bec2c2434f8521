#pragma once

#include <deque>
#include <memory>
#include <mutex>

#include "models/base/image.h"
#include "sim/engine/outcome.h"

namespace aiestall {

/// Who is in which island. They are numbered in the order of `ClockDomain::schedulers`.
struct IslandMap {
    std::map<AgentId, std::size_t> of_agent;
    std::vector<std::size_t> of_buffer;
    std::vector<std::size_t> of_lock;
    std::vector<std::size_t> of_link;
};

/// A run, island by island.
struct RunRecord {
    struct Island {
        Cycle finished_at = 0;
        Cycle still_from = kNever;  ///< From here on it only waits, however long the run lasts.
        std::uint64_t steps = 0;
        Cycle skipped = 0;
    };

    Outcome outcome;  ///< Its conflicts are still in the next member.
    std::vector<std::pair<AgentId, std::vector<ConflictCount>>> conflicts;
    std::vector<Island> islands;
    IslandMap map;
};

/// What a run can take over from an earlier one: the islands in which no buffer has moved.
struct KnownIslands {
    std::shared_ptr<const Image> image;
    std::shared_ptr<const RunRecord> record;
    std::vector<bool> is_known;

    /// When the last of them finishes.
    [[nodiscard]] Cycle end() const;
    /// Puts them into `fresh`, a run of the others. Returns false if that has ended so much earlier
    /// or later that their counts cannot be told.
    [[nodiscard]] bool complete(RunRecord& fresh) const;
};

/// The last few runs of a design that has several islands. Any thread may use it. No result depends
/// on what it holds.
class EarlierRuns {
public:
    [[nodiscard]] std::optional<KnownIslands> find(const Image& image) const;
    /// `record` is of a run of `image` that has finished. `alike` is what `find` gave.
    void keep(const Image& image, RunRecord record, const std::optional<KnownIslands>& alike);

private:
    struct Entry {
        std::shared_ptr<const Image> image;  // Its addresses may be those of an older run.
        std::vector<Bytes> addresses;
        std::shared_ptr<const RunRecord> record;
        bool is_first = false;  // Of the runs with that image.
    };

    mutable std::mutex mutex_;
    std::deque<std::shared_ptr<const Entry>> entries_;  // The latest first.
};

}  // namespace aiestall
