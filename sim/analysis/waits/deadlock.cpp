#include "sim/analysis/waits/deadlock.h"

#include <set>

#include "sim/analysis/names.h"
#include "sim/analysis/waits/standstill.h"

namespace aiestall {
namespace {

using Cause = Deadlock::Cause;

class DeadlockSearch {
public:
    explicit DeadlockSearch(const WaitGraph& waits)
        : waits_(waits), image_(waits.image), standstill_(waits) {}

    Deadlock run() {
        for (const HostId id : image_.hosts.ids()) {
            if (image_.hosts[id].must_finish) follow(AgentId::of(id));
        }
        for (const auto& [agent, counters] : waits_.outcome.agents) {
            if (agent.core() ? image_.cores[agent.core()].must_finish : is_needed_output(agent))
                follow(agent);
        }
        for (const auto& [agent, counters] : waits_.outcome.agents) {
            if (deadlock_.waits.empty() && !agent.junction()) follow(agent);
        }
        for (const auto& [agent, counters] : waits_.outcome.agents) {
            if ((agent.core() || is_needed_output(agent)) && standstill_.is_stuck(agent) &&
                !listed_.contains(agent))
                deadlock_.bystanders.push_back(waits_.peers.role(counters.blocked_on, agent));
        }
        if (!deadlock_.waits.empty()) find_cause();
        return std::move(deadlock_);
    }

private:
    [[nodiscard]] bool is_needed_output(AgentId agent) const {
        if (!agent.io()) return false;
        const IoPort& port = image_.io_ports[agent.io()];
        return !port.is_input && port.needed_words && port.kind != IoKind::shim_dma;
    }

    /// Lists the way from `agent` to its cause, unless that cause is known.
    void follow(AgentId agent) {
        std::vector<Blockage> path;
        for (; standstill_.is_stuck(agent) && followed_.insert(agent).second;
             agent = path.back().target.agent)
            path.push_back(standstill_.wait_of(agent));
        const auto ring =
            std::ranges::find(path, agent, [](const Blockage& wait) { return wait.waiter.agent; });
        if (path.empty() || (ring == path.end() && standstill_.is_stuck(agent))) return;
        for (auto wait = path.begin(); wait != ring; ++wait) wait->kind = Blockage::Kind::behind;
        if (ring == path.end()) {
            const bool is_dry = agent.io() && image_.io_ports[agent.io()].is_input &&
                                !image_.io_ports[agent.io()].uses_ddr();
            path.back().kind = is_dry ? Blockage::Kind::input_dry : Blockage::Kind::ended;
        }
        for (Blockage& wait : path) {
            // With no line to show, a wait that only leads to the cause says no more than a
            // bystander's name.
            if (wait.kind == Blockage::Kind::behind && !wait.where.file) continue;
            listed_.insert(wait.waiter.agent);
            wait.ring = followed_.size();
            deadlock_.waits.push_back(wait);
            if (wait.kind == Blockage::Kind::ring && wait.target.kernel && !wait.where.file)
                add_turn(wait.target);
        }
    }

    /// The kernel that is awaited may itself only be waiting for its turn on the core.
    void add_turn(const Peer& awaited) {
        const Peer running = standstill_.wait_of(awaited.agent).waiter;
        if (running.kernel != awaited.kernel)
            deadlock_.waits.push_back(
                {.ring = followed_.size(), .waiter = awaited, .target = running});
    }

    void find_cause() {
        const std::vector<Blockage>& waits = deadlock_.waits;
        const auto end = std::ranges::find_if(waits, [](const Blockage& wait) {
            return wait.kind == Blockage::Kind::ended || wait.kind == Blockage::Kind::input_dry;
        });
        if (end == waits.end()) return find_cause_in_rings();
        const bool is_lock = end->resource.kind == Resource::Kind::lock;
        blame(*end, end->kind == Blockage::Kind::input_dry ? Cause::input_dry
                    : end->target.agent                    ? Cause::partner_ended
                    : !is_lock                             ? Cause::unconnected
                    : end->waiter.agent.host()             ? Cause::no_transfer
                    : end->queue && !image_.locks[LockId{end->resource.index}].tile.is_shim()
                        ? Cause::queue_untended
                        : Cause::lock_unreleased);
        if (deadlock_.cause == Cause::lock_unreleased &&
            image_.ending.until == Ending::Until::standstill &&
            waits_.of(end->waiter.agent).descriptors == 0)
            deadlock_.releases = {awaited_releases()};
    }

    void find_cause_in_rings() {
        const std::vector<Blockage>& waits = deadlock_.waits;
        for (const Blockage& wait : waits) {
            if (wait.kind != Blockage::Kind::ring) continue;
            if (wait.resource.kind == Resource::Kind::orders)
                return blame(wait, waits_.of(wait.target.agent).is_at_full_queue
                                       ? Cause::task_queue_full
                                       : Cause::host_order);
            if (!wait.waiter.agent.junction()) continue;
            if (waits_.of(wait.waiter.agent).open_packet) return blame(wait, Cause::packet_blocks);
            deadlock_.put_off_by =
                waits_.peers.destination(wait.resource.link(), [&](JunctionId junction) {
                    return waits_.of(AgentId::of(junction)).blocked_on.link();
                });
            return blame(wait, Cause::multicast_blocked);
        }
        const auto is_full_net = [&](const Blockage& wait) {
            return wait.is_full && !wait.where.file &&
                   !image_.is_cascade(image_.links[wait.last_link].flow);
        };
        const Blockage& fullest = *std::ranges::max_element(waits, {}, [&](const Blockage& wait) {
            return std::pair(is_full_net(wait), wait.is_multicast);
        });
        deadlock_.put_off_by = fullest.receiver;
        if (is_full_net(fullest))
            return blame(fullest,
                         fullest.is_multicast ? Cause::multicast_blocked : Cause::net_full);
        const auto lock = std::ranges::find_if(waits, [](const Blockage& wait) {
            return wait.kind == Blockage::Kind::ring &&
                   wait.resource.kind == Resource::Kind::lock && wait.where.file;
        });
        lock != waits.end() ? blame(*lock, Cause::locks) : blame(waits.back(), Cause::streams);
    }

    void blame(const Blockage& wait, Cause cause) {
        deadlock_.cause = cause;
        deadlock_.culprit = &wait - deadlock_.waits.data();
    }

    /// Each lock that nothing in the design releases for the one who first needs it.
    [[nodiscard]] edit::Releases awaited_releases() const {
        edit::Releases releases;
        for (const auto& [agent, counters] : waits_.outcome.agents) {
            if (!standstill_.is_stuck(agent) || counters.descriptors > 0) continue;
            const Blockage wait = standstill_.wait_of(agent);
            if (!wait.target.agent && wait.resource.kind == Resource::Kind::lock)
                releases.locks.emplace_back(
                    image_.name(image_.locks[LockId{wait.resource.index}].label),
                    counters.lock_value);
        }
        return releases;
    }

    const WaitGraph& waits_;
    const Image& image_;
    Standstill standstill_;
    Deadlock deadlock_;
    std::set<AgentId> followed_;
    std::set<AgentId> listed_;
};

bool has_work_left(const WaitGraph& waits, AgentId agent) {
    const Image& image = waits.image;
    if (agent.core())
        return std::ranges::all_of(image.cores[agent.core()].kernels, [&](KernelId kernel) {
            return waits.outcome.kernels[kernel.index].calls == 0;
        });
    if (waits.of(agent).words == 0) return true;
    const std::vector<Task>& tasks =
        agent.io() ? image.io_ports[agent.io()].tasks : image.channels[agent.channel()].tasks;
    return !tasks.empty() && tasks.back().passes != kEndless;
}

}  // namespace

Deadlock explain_deadlock(const WaitGraph& waits) { return DeadlockSearch(waits).run(); }

std::vector<Blockage> find_left_waiting(const WaitGraph& waits) {
    std::vector<Blockage> left;
    const Ending::Until until = waits.image.ending.until;
    if (until == Ending::Until::iterations || waits.outcome.status != Status::finished) return left;
    const Standstill standstill(waits);
    for (const auto& [agent, counters] : waits.outcome.agents) {
        if (!agent.junction() && standstill.is_stuck(agent) &&
            (until == Ending::Until::sequence ? static_cast<bool>(agent.host())
                                              : has_work_left(waits, agent)))
            left.push_back(standstill.wait_of(agent));
    }
    return left;
}

}  // namespace aiestall
