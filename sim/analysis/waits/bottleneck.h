#pragma once

#include "sim/analysis/waits/wait_graph.h"

namespace aiestall {

/// What sets the pace of a run, and who suffers most from it.
struct Bottleneck {
    /// One agent's longest wait.
    struct Cause {
        Peer waiter;
        PeerWait wait;
        CoreState kind = CoreState::lock;
        bool is_principal = true;
    };
    /// One flow's packets have kept others waiting at an arbiter.
    struct ArbiterHold {
        JunctionId junction;
        PacketHold hold;
    };

    /// What a simulation with the culprit eased has shown.
    struct Relief {
        double gain_percent = 0;
        std::size_t equals = 0;  ///< Others of its kind that are as busy, and were eased with it.
        std::string next;        ///< The bottleneck then; empty if that is among the eased.
    };

    std::string name;  ///< Empty if it is not known.
    Peer culprit;      ///< For a stream at its limit, the agent that was found waiting on it.
    FlowId stream;     ///< Set if it is a net that carries all that it can.
    double busy_cycles = 0;
    /// The core that waits longest on the culprit's account, then each agent that it waits through.
    /// Empty if no core does.
    std::vector<Cause> chain;
    std::vector<ArbiterHold> packet_holds;  ///< The longest first.
    std::optional<Relief> relief;

    /// Whether it is busy for two thirds of a run of `cycles`, which is otherwise mostly latency.
    [[nodiscard]] bool sets_the_pace(Cycle cycles) const {
        return 3 * busy_cycles >= 2 * static_cast<double>(cycles);
    }
    /// AMD's guidance rules report a kind of stall from a fifth of the run on (UG1315).
    [[nodiscard]] bool holds_up_a_core(Cycle cycles) const {
        return !chain.empty() && 5 * chain.front().wait.cycles >= cycles;
    }
    [[nodiscard]] bool has_blocking_packets(Cycle cycles) const {
        return !packet_holds.empty() && 20 * packet_holds.front().hold.cycles >= cycles;
    }
};

/// From the last agent to finish it follows each one's longest wait to the peer; the culprit is the
/// one on that path that waits least.
[[nodiscard]] Bottleneck find_bottleneck(const WaitGraph& waits);

/// The busiest core, port or net, DDR and host, in so far as `found` is none of that kind. The
/// busiest comes first.
[[nodiscard]] std::vector<Bottleneck> other_suspects(const Bottleneck& found,
                                                     const WaitGraph& waits);

enum class LimitKind : std::uint8_t { core, stream, ddr, host };
[[nodiscard]] LimitKind kind_of(const Bottleneck& bottleneck, const WaitGraph& waits);

/// Whether even the culprit is idle for a tenth of the steady period.
[[nodiscard]] bool rests(const Bottleneck& bottleneck, const WaitGraph& waits);
/// The same, in a design whose iterations are all alike.
[[nodiscard]] bool has_slack(const Bottleneck& bottleneck, const WaitGraph& waits);

}  // namespace aiestall
