#pragma once

#include "sim/analysis/waits/wait_graph.h"
#include "sim/mapping/edits.h"

namespace aiestall {

/// A wait that never ends.
struct Blockage {
    enum class Kind : std::uint8_t {
        ring,
        input_dry,
        ended,
        behind,  ///< It only leads to one of the others.
    };

    Kind kind = Kind::ring;
    std::size_t ring = 0;  ///< The waits of one ring have the same number.
    Peer waiter;
    Resource resource;  ///< None for a kernel that waits for its turn on its core.
    Peer target;        ///< Who could end the wait; none if nobody ever could.
    bool is_target_stuck = false;
    bool has_releaser = false;  ///< Of a lock; it may be the waiter itself.
    Location where;             ///< The step or descriptor that waits, if the user wrote it.

    // The links on the way to the target: the full ones, or else the empty ones.
    LinkId last_link;
    LabelId net;
    Peer receiver;
    Words words = 0;
    Words depth = 0;
    bool is_full = false;
    bool is_multicast = false;

    QueueId queue;            ///< That of the lock, or of the last link.
    bool wants_room = false;  ///< In that queue.

    [[nodiscard]] bool wants_depth(const Image& image) const {
        return kind == Kind::ring && wants_room && queue && image.queue(queue).is_adjustable();
    }
};

struct Deadlock {
    enum class Cause : std::uint8_t {
        nothing_started,
        input_dry,
        no_transfer,     ///< A host waits for one.
        queue_untended,  ///< Nobody fills it, or nobody empties it.
        lock_unreleased,
        unconnected,
        partner_ended,
        // In a ring:
        host_order,
        task_queue_full,
        packet_blocks,
        multicast_blocked,
        net_full,
        locks,
        streams,
        unequal_rates,
    };
    /// What simulations with deeper queues have shown.
    enum class Deepening : std::uint8_t { untried, cures, fails, undecided };

    std::vector<Blockage> waits;
    std::vector<Peer> bystanders;  ///< Kernels and outputs that only wait for those.
    Cause cause = Cause::nothing_started;
    std::size_t culprit = 0;  ///< The wait that shows the cause.
    Peer put_off_by;          ///< The receiver that blocks a multicast.
    Deepening deepening = Deepening::untried;
    Edits releases;  ///< If all that lacks may be the locks that a host program releases.

    /// Whether all of it is rings, and a queue in them is full that the user could deepen.
    [[nodiscard]] bool may_yield_to_depth(const Image& image) const {
        return cause >= Cause::host_order && std::ranges::any_of(waits, [&](const Blockage& wait) {
                   return wait.wants_depth(image);
               });
    }
};

/// Follows the waits at the run's end to where they close in a ring, or end at something that has
/// finished. DMA channels and junctions that only lowering has made are passed through.
[[nodiscard]] Deadlock explain_deadlock(const WaitGraph& waits);

/// For a run that has finished at a standstill: each core or DMA channel that never got to work, or
/// was left in the middle of a transfer that has an end; or the host, if a transfer outlasts it.
[[nodiscard]] std::vector<Blockage> find_left_waiting(const WaitGraph& waits);

}  // namespace aiestall
