#include "models/clock/agent.h"

#include <algorithm>

namespace aiestall {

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
