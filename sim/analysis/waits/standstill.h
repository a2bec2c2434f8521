#pragma once

#include "sim/analysis/waits/deadlock.h"

namespace aiestall {

/// Who waited for whom when a run ended.
class Standstill {
public:
    explicit Standstill(const WaitGraph& waits);

    [[nodiscard]] bool is_stuck(AgentId agent) const { return static_cast<bool>(awaited(agent)); }
    /// `agent` is stuck.
    [[nodiscard]] Blockage wait_of(AgentId agent) const;

private:
    [[nodiscard]] Resource awaited(AgentId agent) const;
    /// Whether it may, from the line at which it stands.
    [[nodiscard]] bool will_write(HostId host, LockId lock) const;
    [[nodiscard]] Peer target_of(Resource resource, AgentId waiter) const;
    [[nodiscard]] bool is_passed_through(AgentId agent) const;
    void add_links(const std::vector<Resource>& way, Blockage& wait) const;

    const WaitGraph& waits_;
    const Image& image_;
    std::map<AgentId, HostId> owed_tasks_;  // Idle channels that a host has more tasks for.
};

}  // namespace aiestall
