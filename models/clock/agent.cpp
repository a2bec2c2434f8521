#include "models/clock/agent.h"

#include <algorithm>

namespace aiestall {

void Agent::describe(Snapshot& snapshot) {
    AgentCounters& counters = *counters_;
    snapshot.same(waiting_for_.kind, waiting_for_.index, counters.finished_at.has_value());
    snapshot.stamp(waiting_since_);
    snapshot.stamp(counters.iterations.latest);
    for (Wait& wait : counters.waits) snapshot.counter(wait.cycles);
    for (std::uint64_t* count : {&counters.words, &counters.descriptors, &counters.lock_stalls,
                                 &counters.lock_stall_cycles, &counters.bytes, &counters.beats})
        snapshot.counter(*count);
}

void Agent::switch_wait(Resource resource, Cycle now) {
    if (waiting_for_ && now > waiting_since_) {
        std::vector<Wait>& waits = counters_->waits;
        auto wait = std::ranges::find(waits, waiting_for_, &Wait::resource);
        if (wait == waits.end()) wait = waits.insert(wait, {waiting_for_});
        wait->cycles += now - waiting_since_;
    }
    waiting_for_ = resource;
    waiting_since_ = now;
}

}  // namespace aiestall
