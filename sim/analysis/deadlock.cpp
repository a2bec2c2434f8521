#include "sim/analysis/deadlock.h"

#include <fmt/format.h>

#include "sim/analysis/names.h"

namespace aiestall {

void explain_deadlock(const Image& image, const Outcome& outcome, const Peers& peers,
                      Result& result) {
    for (const auto& [agent, counters] : outcome.agents) {
        const Resource resource = counters.blocked_on;
        if (!resource || counters.finished_at) continue;
        const Peer waiter = peers.role(resource, agent);
        const Peer peer = peers.of(resource, agent);
        const std::string on = waiter.port ? image.name(waiter.port) : name_of(image, waiter);
        const bool is_over = peer.agent && outcome.agents.at(peer.agent).finished_at;
        const char* what = resource.kind == Resource::Kind::lock   ? "the lock of"
                           : resource.kind == Resource::Kind::room ? "room after"
                                                                   : "words for";
        result.deadlock.push_back(
            {name_of(image, waiter), on, name_of(image, peer),
             fmt::format("{} waits for {} {}, from {}{}", phrase_for(image, waiter), what, on,
                         phrase_for(image, peer), is_over ? ", which has ended" : "")});
    }
}

}  // namespace aiestall
