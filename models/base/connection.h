#pragma once

#include <string>
#include <vector>

#include "models/base/ids.h"
#include "models/base/units.h"

namespace aiestall {

/// One logical net of the user's design, and the links, locks and buffers that carry it.
struct Connection {
    enum class Unit : std::uint8_t { words, objects };

    /// A place where its data waits: the way to one receiver, or the buffers of one end.
    struct Queue {
        std::string name;
        LinkId link;  ///< The last one before the receiver, if the depth counts words.
        std::vector<BufferId> buffers;
        // Those that a producer and a consumer acquire. A binary lock is among both.
        std::vector<LockId> empty_locks;
        std::vector<LockId> full_locks;

        Words depth = 0;
        // What the user can set `depth` to.
        Words least = 0;
        Words most = 0;
        Words step = 1;
        /// If not 0: the depth that it gets when all the connection's queues are given the same.
        Words depth_among_equals = 0;
        Words volume = 0;  ///< The words that pass in the run, if the depth counts words.

        [[nodiscard]] bool is_adjustable() const { return least < most; }
    };

    LabelId label;
    Unit unit = Unit::words;  ///< Of its depths.
    std::vector<Queue> queues;
};

/// Names one queue of an Image's connections. A default one names nothing, and is false.
struct QueueId {
    Id<Connection> connection;
    std::size_t index = 0;

    explicit operator bool() const { return static_cast<bool>(connection); }
    auto operator<=>(const QueueId&) const = default;
};

}  // namespace aiestall
