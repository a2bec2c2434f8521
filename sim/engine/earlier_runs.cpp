#include "sim/engine/earlier_runs.h"

#include "sim/engine/same_work.h"

namespace aiestall {
namespace {

/// The first and the latest of the user's own runs, and of those that find their steady state.
constexpr std::size_t kMostEntries = 8;

/// Moves the end of a run in which `id` stood still. Returns false if that is not all there is to
/// it.
bool move_end(const Image& image, AgentId id, Cycle from, Outcome& outcome) {
    // Unsigned arithmetic carries an earlier end through.
    const Cycle longer = outcome.cycles - from;
    AgentCounters& counters = outcome.agents.at(id);
    if (!counters.holds.empty() || (id.host() && counters.finished_at == from)) return false;
    for (Wait& wait : counters.waits)
        wait.cycles += wait.resource == counters.blocked_on ? longer : 0;
    if (counters.is_in_lock_stall) counters.lock_stall_cycles += longer;
    if (!id.core()) return true;
    outcome.kernels[image.cores[id.core()].kernels.back().index].cycles[CoreState::done] += longer;
    return counters.finished_at.has_value();
}

}  // namespace

Cycle KnownIslands::end() const {
    Cycle last = 0;
    for (std::size_t island = 0; island < is_known.size(); ++island)
        last = std::max(last, is_known[island] ? record->islands[island].finished_at : 0);
    return last;
}

bool KnownIslands::complete(RunRecord& fresh) const {
    const Outcome& old = record->outcome;
    const IslandMap& map = record->map;
    Outcome& outcome = fresh.outcome;
    const auto take_over = [&](auto& mine, const auto& theirs,
                               const std::vector<std::size_t>& islands) {
        for (std::size_t index = 0; index < islands.size(); ++index) {
            if (is_known[islands[index]]) mine[index] = theirs[index];
        }
    };
    take_over(outcome.locks, old.locks, map.of_lock);
    take_over(outcome.link_words, old.link_words, map.of_link);
    take_over(outcome.link_delivered, old.link_delivered, map.of_link);
    for (std::size_t index = 0; index < fresh.conflicts.size(); ++index) {
        if (is_known[map.of_agent.at(fresh.conflicts[index].first)])
            fresh.conflicts[index] = record->conflicts[index];
    }
    for (std::size_t island = 0; island < is_known.size(); ++island) {
        if (is_known[island]) fresh.islands[island] = record->islands[island];
    }
    for (const auto& [id, island] : map.of_agent) {
        if (!is_known[island]) continue;
        outcome.agents[id] = old.agents.at(id);
        if (id.core()) {
            for (const KernelId kernel : image->cores[id.core()].kernels)
                outcome.kernels[kernel.index] = old.kernels[kernel.index];
        }
        if (outcome.cycles != old.cycles &&
            (record->islands[island].still_from > std::min(outcome.cycles, old.cycles) ||
             !move_end(*image, id, old.cycles, outcome)))
            return false;
    }
    return true;
}

std::optional<KnownIslands> EarlierRuns::find(const Image& image) const {
    std::unique_lock lock(mutex_);
    const std::deque<std::shared_ptr<const Entry>> entries = entries_;
    lock.unlock();
    std::optional<KnownIslands> best;
    for (const std::shared_ptr<const Entry>& entry : entries) {
        if (best ? entry->image != best->image : !differ_only_in_addresses(*entry->image, image))
            continue;
        KnownIslands known{entry->image, entry->record,
                           std::vector<bool>(entry->record->islands.size(), true)};
        for (const BufferId id : image.buffers.ids()) {
            if (image.buffers[id].address != entry->addresses[id.index])
                known.is_known[entry->record->map.of_buffer[id.index]] = false;
        }
        if (!best ||
            std::ranges::count(known.is_known, true) > std::ranges::count(best->is_known, true))
            best = std::move(known);
    }
    return best;
}

void EarlierRuns::keep(const Image& image, RunRecord record,
                       const std::optional<KnownIslands>& alike) {
    Entry entry{alike ? alike->image : std::make_shared<const Image>(image),
                {},
                std::make_shared<const RunRecord>(std::move(record))};
    for (const Buffer& buffer : image.buffers) entry.addresses.push_back(buffer.address);
    const std::scoped_lock lock(mutex_);
    // The first stays, since variants are nearer to it than to each other.
    entry.is_first = !alike;
    std::erase_if(entries_, [&](const auto& older) {
        return older->image == entry.image && !older->is_first;
    });
    entries_.push_front(std::make_shared<const Entry>(std::move(entry)));
    if (entries_.size() > kMostEntries) entries_.pop_back();
}

}  // namespace aiestall
