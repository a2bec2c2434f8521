#pragma once

#include "sim/analysis/result.h"
#include "sim/analysis/waits/wait_graph.h"

namespace aiestall {

/// What sets the pace of a run, and who suffers most from it.
struct RootCause {
    Peer culprit;   ///< For a stream at its limit, the agent that was found waiting on it.
    FlowId stream;  ///< Set if it is a net that carries all that it can.
    double busy_cycles = 0;
    /// The core that waits longest on the culprit's account, then each agent that it waits
    /// through, with its largest wait. Empty if no core does.
    std::vector<std::pair<AgentId, Waits::PeerWait>> chain;
};

/// From the last agent to finish it follows each one's largest wait to the peer; the culprit is the
/// one on that path that waits least.
[[nodiscard]] RootCause find_root_cause(const Waits& waits);

/// Whether even the culprit is idle for a tenth of the steady period.
[[nodiscard]] bool has_slack(const RootCause& cause, const Waits& waits);

/// For a run that has no period: whether the culprit is busy for two thirds of it.
[[nodiscard]] bool sets_the_pace(const RootCause& cause, const Waits& waits);

[[nodiscard]] Bottleneck describe(const RootCause& cause, const Waits& waits);

}  // namespace aiestall
