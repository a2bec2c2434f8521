#pragma once

#include "sim/analysis/waits/wait_graph.h"

namespace aiestall {

/// An agent that stood still when the run ended.
struct StuckWait {
    AgentId waiter;
    Resource resource;
    AgentId target;  ///< Who could end the wait; none if nobody ever could.
};

/// Who waited for whom at the end of a run of a handwritten Image, agent by agent.
class WaitChain {
public:
    explicit WaitChain(const Waits& waits);

    [[nodiscard]] bool is_stuck(AgentId agent) const { return static_cast<bool>(awaited(agent)); }
    /// `agent` is stuck.
    [[nodiscard]] StuckWait wait_of(AgentId agent) const;

    /// A core by itself, whatever it calls; any other agent as reports name it.
    [[nodiscard]] std::string name(AgentId agent) const;
    /// Where the user wrote what the waiter stands at.
    [[nodiscard]] const Location& place_of(AgentId waiter) const;
    /// A sentence without its full stop, that starts with the waiter's name.
    [[nodiscard]] std::string describe(const StuckWait& wait) const;
    /// What became of a target that is not stuck, such as "has ended".
    [[nodiscard]] std::string fate_of(AgentId target) const;
    /// Such as "lock full (line 12)".
    [[nodiscard]] std::string lock_phrase(LockId lock) const;

private:
    [[nodiscard]] Resource awaited(AgentId agent) const;
    [[nodiscard]] AgentId releaser_of(LockId lock, AgentId waiter) const;
    [[nodiscard]] LinkId likeliest_input(JunctionId arbiter) const;
    [[nodiscard]] std::string subject(AgentId agent) const;
    [[nodiscard]] std::string lock_wait(const StuckWait& wait) const;
    [[nodiscard]] std::string link_wait(const StuckWait& wait) const;

    const Waits& waits_;
    const Image& image_;
    std::map<AgentId, HostId> owed_tasks_;  // Idle channels that a host has more tasks for.
};

}  // namespace aiestall
