#include "sim/analysis/records/excerpt.h"

#include <algorithm>

#include "sim/analysis/records/stall_log.h"

namespace aiestall {

Excerpt::Excerpt(const Image& image, const Scope& scope)
    : image_(image), scope_(scope), changes_(scope.cycles), accesses_(scope.cycles) {}

bool Excerpt::reaches_memory(AgentId agent) const {
    const Tile tile = tile_of(image_, agent);
    if (tile == *scope_.memory) return true;
    return agent.core() && std::abs(tile.column - scope_.memory->column) <= 1 &&
           std::ranges::count(image_.device.reach_of(tile), *scope_.memory) > 0;
}

void Excerpt::take(const TracedCycle& traced) {
    for (const StateChange& change : traced.changes) {
        if (!scope_.memory || reaches_memory(change.agent)) changes.push_back(change);
    }
    if (changes.size() >= scope_.most_changes) changes_.to = traced.cycle + 1;
    if (!accesses_.has(traced.cycle)) return;
    for (const BankAccess& access : traced.accesses) {
        if (!scope_.memory || memory_of(image_, access) == *scope_.memory)
            accesses.push_back(access);
    }
    if (accesses.size() >= scope_.most_accesses) accesses_.to = traced.cycle + 1;
}

void Excerpt::finish(Cycle end) {
    changes_.to = std::max(changes_.from, std::min(changes_.to, end));
    accesses_.to = std::min(accesses_.to, changes_.to);
}

Excerpt::Scope scope_around(const Conflict& conflict, Cycle length) {
    const Cycle from = conflict.first_cycle() - std::min(conflict.first_cycle(), length / 4);
    return {{from, from + length}, conflict.tile};
}

}  // namespace aiestall
